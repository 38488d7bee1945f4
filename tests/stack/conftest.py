import pytest

from tests.stack import images as image_builder

NO_ENGINE = "NO DOCKER ENGINE RUNS HERE. compose.yaml, the image, the viewer and the chaos test are NOT TESTED."


@pytest.fixture(scope="session")
def images():
    """The variables that name the images, once they are built. None where no engine runs."""
    if image_builder.engine_runs():
        return image_builder.build()
    print(f"\n{'!' * len(NO_ENGINE)}\n{NO_ENGINE}\nThe stack runs as local processes instead.\n{'!' * len(NO_ENGINE)}")
    return None


@pytest.fixture
def in_containers(images):
    if images is None:
        pytest.skip(NO_ENGINE)
