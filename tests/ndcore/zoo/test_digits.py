"""examples/digits: one language trains and publishes, and the others load the model by name."""

import numpy as np
import pytest

from tests.ndcore.zoo import DIGITS, in_rust


@pytest.fixture(scope="module")
def data(once, python):
    return once("zoo-digits", lambda folder: python(DIGITS / "export.py", folder))


def accuracy_of(printed, data):
    guesses = np.loadtxt(printed.splitlines())[:, 0]
    return np.mean(guesses == np.load(data / "test-labels.npy"))


def check_training(done, predictions, data):
    accuracy = accuracy_of(predictions, data)
    assert accuracy >= 0.97
    assert done.stdout == f"held-out accuracy {accuracy:.4f}\n"
    assert "epoch 15, batch 43/43: loss 0.0" in done.stderr


@pytest.fixture(scope="module")
def from_java(data, java, tmp_path_factory):
    """The zoo, what training printed, and Java's predictions."""
    zoo = tmp_path_factory.mktemp("zoo")
    return zoo, java("Train", data, zoo), java("Predict", data, zoo, transport="jna").stdout


def test_java_trains_to_97_percent(data, from_java):
    assert "Alpaydin" in (data / "CREDIT.txt").read_text("utf-8")
    check_training(*from_java[1:], data)


@pytest.mark.parametrize(
    ("runner", "program"),
    [
        ("python", [DIGITS / "python/predict.py"]),
        ("scala", ["digits.Predict"]),
        ("clojure_main", ["-m", "predict"]),
        in_rust("rust_program", ["predict"]),
    ],
)
def test_the_others_predict_as_java_does(request, data, from_java, runner, program):
    zoo, _, expected = from_java
    printed = request.getfixturevalue(runner)(*program, data, zoo).stdout
    # Each language rounds the last printed digit in its own way.
    np.testing.assert_allclose(*(np.loadtxt(each.splitlines()) for each in (printed, expected)), 0, 1.1e-6)


@pytest.mark.parametrize(("runner", "program"), [("scala", "digits.Train"), in_rust("rust_program", "train")])
def test_the_others_train_too(request, data, python, tmp_path, runner, program):
    done = request.getfixturevalue(runner)(program, data, tmp_path)
    check_training(done, python(DIGITS / "python/predict.py", data, tmp_path).stdout, data)
