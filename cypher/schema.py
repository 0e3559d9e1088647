"""The schema's version, and the numbered migrations that lead to it."""

from importlib.resources import files

from argatlas.cypher.store import Store
from argatlas.model import StoreError

_VERSION = """
MATCH (schema:ArgatlasSchema) RETURN coalesce(max(schema.version), 0) AS version
"""
_SET_VERSION = """
MERGE (schema:Argatlas {key: 'schema'}) SET schema:ArgatlasSchema, schema.version = $version
"""
_CLASHES = ("EquivalentSchemaRuleAlreadyExists", "AlreadyExists", "ConstraintCreationFailed")


def migrations() -> list[list[str]]:
    """The statements of each migration. Each can be run twice, since a crash may repeat it."""
    scripts = sorted(files("argatlas.cypher").joinpath("migrations").iterdir(), key=str)
    return [
        [statement for statement in script.read_text("utf-8").split(";\n") if statement.strip()]
        for script in scripts
    ]


def current_version() -> int:
    return len(migrations())


def migrate(store: Store) -> None:
    """Bring the store up to this release's schema. A newer store is refused."""
    steps = migrations()
    version = store.read(_VERSION)[0]["version"]
    if version > len(steps):
        raise StoreError(
            f"The store at {store.connection.uri} has schema version {version}, and this "
            f"argatlas knows up to {len(steps)}. Upgrade argatlas."
        )
    for number, statements in enumerate(steps[version:], version + 1):
        for statement in statements:
            try:
                store.write(statement)
            except StoreError as error:
                # IF NOT EXISTS does not cover another process creating the same index just now.
                if not getattr(error.__cause__, "code", "").endswith(_CLASHES):
                    raise
                store.write(statement)
        store.read("CALL db.awaitIndex('argatlas_key')")
        store.write(_SET_VERSION, version=number)
