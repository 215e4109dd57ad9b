"""`lpgraph demo`: the main job from start to end, on Knuth's network of Les Misérables."""

lazy import networkx

import lpgraph
from lpgraph.api.database import DEMO_NETWORK
from lpgraph.cli.output import Output
lazy from lpgraph.server.local import LocalServer

CHARACTER = "Valjean"


def demo() -> None:
    """Load Les Misérables into the local server, predict, write back, and show the Cypher that reads it.

    It always uses the local server, whatever NEO4J_URI says, and creates it the first time.
    """
    address = LocalServer().start()
    with lpgraph.connect(address.uri, auth=address.auth, database=address.database) as db:
        cast = networkx.les_miserables_graph()
        network = db.load(cast, name=DEMO_NETWORK, weight="none")
        print(f"Loaded {len(cast)} characters of Les Misérables, linked if they meet, into {address.uri}.")

        print(f"\nWhom might {CHARACTER} meet next? Computed live, in Cypher:\n", flush=True)
        suggestions = network.predict(CHARACTER, top_k=5)
        Output().show(suggestions)

        print(
            "\nScoring every character, and writing back. The first time, this compiles the kernels.",
            flush=True,
        )
        network.write()
        print(f"Neo4j now holds {len(network.stored())} PREDICTED relationships.")
        print(f"\nAny application reads them like this, with $source = '{CHARACTER}' and $top_k = 5:\n")
        print(network.cypher(stored=True).strip())
    print(
        "\nNext, with NEO4J_URI unset:\n"
        f"  lpgraph predict Cosette --network {DEMO_NETWORK}\n"
        f"  lpgraph explain {CHARACTER} {suggestions['target'][0]} --network {DEMO_NETWORK}\n"
        "  lpgraph load YOUR_LINKS.csv --name mine\n"
        "  lpgraph server stop"
    )
