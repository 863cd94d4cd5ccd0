import pytest

from tests.learning.endpoint import Endpoint


@pytest.fixture
def endpoint(shop):
    """A scripted model, which the shop has chosen."""
    with Endpoint() as server:
        shop.run("model", "openai", "small", "--url", server.url)
        yield server
