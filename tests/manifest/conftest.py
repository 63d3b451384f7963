from tests.audit.conftest import folder

__all__ = ["folder"]
