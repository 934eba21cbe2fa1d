from tests.shipping.conftest import clone as clone
