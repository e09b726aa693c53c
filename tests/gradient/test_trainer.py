import numpy as np
import pytest
import torch
from torch.nn import functional

from evoscope.compiled.functions import ACTIVATIONS
from evoscope.fitness.backend import Task
from evoscope.fitness.reference import logits
from evoscope.gradient import Recipe, Trainer
from evoscope.network import Shape

OPTIMIZERS = {"sgd": torch.optim.SGD, "rmsprop": torch.optim.RMSprop, "adam": torch.optim.Adam}


def sample(shape):
    random = np.random.default_rng(0)
    task = Task(
        shape, random.normal(size=(200, 5)), random.integers(3, size=200), np.array([0.5, 1, 2])
    )
    return task, random.normal(0, 0.5, shape.genes).astype(np.float32), random.permutation(200)


def by_autograd(task, start, order, recipe):
    genome = torch.tensor(start, requires_grad=True)
    optimizer = OPTIMIZERS[recipe.optimizer](
        [genome], recipe.learning_rate, weight_decay=recipe.weight_decay
    )
    for batch in torch.tensor(order).split(recipe.batch_size):
        outputs = logits(task.shape, genome[None], torch.tensor(task.inputs)[batch].T)[0].T
        labels = torch.tensor(task.labels)[batch]
        losses = functional.cross_entropy(outputs, labels, reduction="none")
        if recipe.loss == "squared_error":
            losses = (outputs.softmax(1) - functional.one_hot(labels, 3)).square().mean(1)
        optimizer.zero_grad()
        (losses * torch.tensor(task.class_weights)[labels]).mean().backward()
        optimizer.step()
    return genome.detach().numpy()


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", ["cross_entropy", "squared_error"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("hidden", "batch_size"), [((), 1), ((7,), 9), ((11, 2, 6), 150)])
def test_it_takes_the_steps_of_autograd_and_torch_optim(
    activation, loss, optimizer, hidden, batch_size
):
    task, start, order = sample(Shape((5, *hidden, 3), activation))
    order = order[: 6 * batch_size + 2]
    recipe = Recipe(
        optimizer, 0.1 if optimizer == "sgd" else 0.01, loss, batch_size, weight_decay=0.01
    )
    trainer = Trainer(task, start, recipe)
    trainer.train(order[:batch_size])
    trainer.train(order[batch_size:])
    expected = by_autograd(task, start, order, recipe)
    assert np.abs(expected - start).max() > 1e-3
    np.testing.assert_allclose(trainer.genome, expected, atol=1e-4)


def test_the_average_over_all_steps_is_their_mean():
    task, start, order = sample(Shape((5, 4, 3)))
    trainer, genomes = (
        Trainer(task, start, Recipe(learning_rate=0.1, batch_size=20, averaging=1)),
        [],
    )
    for batch in order.reshape(10, 20):
        trainer.train(batch)
        genomes.append(trainer.genome)
    np.testing.assert_allclose(trainer.average, np.mean(genomes, axis=0), atol=1e-6)


def test_a_row_that_does_not_exist_is_refused():
    task, start, _ = sample(Shape((5, 3)))
    with pytest.raises(IndexError):
        Trainer(task, start, Recipe()).train(np.array([200]))
