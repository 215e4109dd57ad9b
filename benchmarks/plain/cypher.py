"""One node's top 10 in plain Cypher. It counts relationships, so it is right only on tidy data."""

import re

BAYES = "log((n * (n - 1) / (2 * m) - 1) * (tz + 0.5) / (kz * (kz - 1) / 2 - tz + 0.5))"
WITHIN = "CASE WHEN z.community = x.community AND y.community = x.community THEN 1.0 ELSE 0.0 END"
LEAST_X, LEAST_Y = (f"CASE WHEN {k} > 2 * m / n THEN {k} ELSE 2 * m / n END" for k in ("kx", "ky"))
# A term for each common neighbour z, and the score from their sum s and their number c.
FORMULAS = {
    "common_neighbors": ("", "c"),
    "adamic_adar": ("1 / log(kz)", "s"),
    "resource_allocation": ("1 / kz", "s"),
    "directed_common_neighbors": ("", "c"),
    "directed_adamic_adar": ("1 / (log(kz) + 1e-6)", "s"),
    "directed_resource_allocation": ("1 / kz", "s"),
    "preferential_attachment": ("", "kx * ky"),
    "total_neighbors": ("", "kx + ky - c"),
    "jaccard": ("", "c / (kx + ky - c)"),
    "salton": ("", "c / sqrt(kx * ky)"),
    "sorensen": ("", "2 * c / (kx + ky)"),
    "hub_promoted": ("", "c / CASE WHEN kx < ky THEN kx ELSE ky END"),
    "hub_depressed": ("", "c / CASE WHEN kx > ky THEN kx ELSE ky END"),
    "local_lhn": ("", "c / (kx * ky)"),
    "functional_similarity_weight": ("", f"4 * c * c / ({LEAST_X} + c) / ({LEAST_Y} + c)"),
    "local_interacting_score(iterations=1)": ("", f"2 * c / ({LEAST_X} + {LEAST_Y})"),
    "lnb_cn": (BAYES, "s"),
    "lnb_aa": (f"{BAYES} / log(kz)", "s"),
    "lnb_ra": (f"{BAYES} / kz", "s"),
    "ra_cni": ("(1 + hz) / kz", "s"),
    "individual_attraction": ("(gz + 2) / kz", "s"),
    "simple_individual_attraction": ("1 / kz * (inner_links + 2)", "s / c"),
    "car_cn": ("1 + gz / 2", "s"),
    "car_aa": ("gz * log(2) / log(kz)", "s"),
    "car_ra": ("gz / kz", "s"),
    "ch2_l2": ("(1 + gz) / (kz - gz - 1)", "s"),
    "ch3_l2": ("1 / (kz - gz - 1)", "s"),
    "weighted_common_neighbors": ("a.weight + b.weight", "s"),
    "weighted_adamic_adar": ("(a.weight + b.weight) / log(1 + sz)", "s"),
    "weighted_resource_allocation": ("(a.weight + b.weight) / sz", "s"),
    "same_community": ("", "CASE WHEN x.community = y.community THEN 1.0 ELSE 0.0 END"),
    "cn_soundarajan_hopcroft": (WITHIN, "c + s"),
    "ra_soundarajan_hopcroft": (f"{WITHIN} / kz", "s"),
    "within_inter_cluster": (WITHIN, "s / (c - s + 0.001)"),
}


def query(method, label, link, filtered):
    """The text, or None. A `filtered` network has `active` nodes, `listed` candidates, tenants and blocks."""

    def step(start, end, name=""):
        return f"({start})-[{name}:{link}]-({end}{' {active: true}' if filtered else ''})"

    def degree(node):
        return f"toFloat(COUNT {{ {step(node, '')} }})"

    def bind(text, **values):
        used = [f"{value} AS {name}" for name, value in values.items() if re.search(rf"\b{name}\b", text)]
        return f"WITH {', '.join(['*', *used])}"

    member = f"(:{label} {{active: true}})" if filtered else f"(:{label})"
    totals = {
        "n": f"toFloat(COUNT {{ {member} }})",
        "m": f"toFloat(COUNT {{ {member}-[:{link}]->{member if filtered else '()'} }})",
    }
    new = f"y <> x AND NOT EXISTS {{ (x)-[:{link}{'|BLOCKS' if filtered else ''}]-(y) }}"
    new += " AND y.listed AND y.tenant = x.tenant" if filtered else ""
    three_steps = f"MATCH {step('x', 'p')} MATCH {step('p', 'q')} WITH x, q,"
    if method == "popularity":
        score, clauses = degree("y"), [f"MATCH {member.replace('(', '(y')} WHERE {new}"]
    elif method == "l3":
        score, clauses = (
            "s",
            [
                f"{three_steps} sum(1 / sqrt({degree('p')})) AS flow",
                f"WITH x, q, flow / sqrt({degree('q')}) AS flow",
                f"MATCH {step('q', 'y')} WITH x, y, sum(flow) AS s WHERE {new}",
            ],
        )
    elif method in FORMULAS:
        term, score = FORMULAS[method]
        at_z = {
            "kz": degree("z"),
            "sz": f"reduce(sum = 0.0, w IN [{step('z', '', 'r')} | r.weight] | sum + w)",
            "tz": f"COUNT {{ {step('z', 'i')}, {step('i', 'j')}, (j)-[:{link}]-(z) }} / 2.0",
        }
        linked = f"[i IN common WHERE EXISTS {{ (z)-[:{link}]-(i) }}]"
        inner = {
            "gz": f"toFloat(size({linked}))",
            "hz": f"reduce(h = 0.0, i IN {linked} | h + sign({degree('i')} - {degree('z')}))",
            "inner_links": f"reduce(e = 0.0, z IN common | e + size({linked})) / 2",
        }
        clauses = [bind(term + " " + score, kx=degree("x"), **totals)]
        kept = ", ".join(["x", "y", *re.findall(r"AS (kx|n|m)\b", clauses[0])])
        clauses += [f"MATCH {step('x', 'z', 'a')}", bind(term, **at_z), f"MATCH {step('z', 'y', 'b')}"]
        if re.search("|".join(inner), term):
            clauses += [
                f"WITH x, y, collect(z) AS common WHERE {new} UNWIND common AS z",
                bind(term, **at_z, **inner),
            ]
            new = "true"
        clauses += [
            f"WITH {kept}, toFloat(count(*)) AS c, sum({term or 0}) AS s WHERE {new}",
            bind(score, ky=degree("y")),
        ]
    else:
        return None
    last = f"RETURN y.id AS target, {score} AS score ORDER BY score DESC, target LIMIT 10"
    return "\n".join([f"MATCH (x:{label} {{id: $source}})", *clauses, last])
