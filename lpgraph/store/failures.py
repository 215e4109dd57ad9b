"""The driver's errors as lpgraph's own, sorted by what a caller can do about them."""

from neo4j import exceptions as driver

from lpgraph.core.errors import LpgraphError, ServerError, TooLargeError

DRIVER_ERRORS = (driver.DriverError, driver.Neo4jError)
# The driver does not retry these: a transaction that was stopped, and a node deleted under a query.
_PASSING = ("Terminated", "Stopped", "EntityNotFound")


class TransientError(ServerError):
    """The same request may succeed later, as after a deadlock or a change of leader."""


class UnreachableError(TransientError):
    """The server does not answer. A transaction that was being committed may have been."""


class AuthenticationError(ServerError):
    """The server refused the user name or the password."""


class ConstraintError(ServerError):
    """A write would have broken a constraint."""


class TimedOutError(TooLargeError):
    """The server stopped a query at its time-out."""


class TransactionMemoryError(TooLargeError):
    """A transaction outgrew the server's memory limit. A smaller one may fit."""


def translate(error: Exception, address: str) -> LpgraphError:
    """The one-line error for a failure of the driver."""
    server = f"Neo4j at {address}"
    code = getattr(error, "code", None) or ""
    reason = str(getattr(error, "message", None) or error).strip().partition("\n")[0]
    if isinstance(error, driver.AuthError) or code.endswith("AuthenticationRateLimit"):
        return AuthenticationError(
            f"{server} refused the user name or password; check NEO4J_USERNAME and NEO4J_PASSWORD"
        )
    if isinstance(error, driver.ServiceUnavailable | driver.SessionExpired):
        return UnreachableError(
            f"cannot reach {server}; check that it is running, and that NEO4J_URI is right"
        )
    if "TransactionTimedOut" in code:
        return TimedOutError(f"{server} stopped the query at its time-out; allow more time, or ask for less")
    if "OutOfMemory" in code or "TransactionMemoryLimit" in code:
        return TransactionMemoryError(
            f"{server} ran out of transaction memory; ask for less, or raise its heap size "
            "or db.memory.transaction.max"
        )
    if code.endswith("DatabaseNotFound"):
        return ServerError(f"{server} has no such database; check NEO4J_DATABASE ({reason})")
    if isinstance(error, driver.Forbidden) or code.endswith("WriteOnReadOnlyAccessDatabase"):
        return ServerError(f"{server} does not allow this; use an account that may do it ({reason})")
    if isinstance(error, driver.ConstraintError):
        return ConstraintError(f"{server} refused a write: {reason}")
    if isinstance(error, DRIVER_ERRORS) and (error.is_retryable() or code.endswith(_PASSING)):
        return TransientError(f"{server} failed for now; try again ({reason})")
    return ServerError(f"{server} refused a request: {reason}")
