import pytest
import torch

from evoscope.training.shortcuts import shortcut

PLACES = torch.tensor([3, 0, 2])
CALLS = [
    ("copy_", lambda x: (torch.zeros_like(x), x), {}),
    ("copy_", lambda x: (torch.zeros_like(x)[:, 0], x[0, :1]), {}),
    ("clone", lambda x: (x.T,), {}),
    ("take", lambda x: (x.T, PLACES[None]), {}),
    ("index_select", lambda x: (x, 0, PLACES), {}),
    ("index_select", lambda x: (x[:, 1], 0, PLACES), {}),
    ("index_copy_", lambda x: (torch.zeros_like(x), 0, PLACES, x[1:4]), {}),
    ("argmin", lambda x: (x[0], 0), {"keepdim": True}),
    *(("argmin", lambda x, axis=axis: (x, axis), {"keepdim": True}) for axis in (0, 1, -1)),
]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int64])
@pytest.mark.parametrize(("name", "operands", "options"), CALLS)
def test_a_shortcut_gives_what_pytorch_does_for_new_values(name, operands, options, dtype):
    x, method = torch.zeros(5, 7, dtype=dtype), getattr(torch.Tensor, name)
    result = method(*(arguments := operands(x)), **options)
    step = shortcut(name, arguments, options, result)
    for seed in range(5):
        x.random_(3, generator=torch.Generator().manual_seed(seed))  # with many ties
        step()
        assert result.equal(method(*operands(x), **options))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("copy_", (torch.zeros(2, dtype=torch.int64), torch.ones(2))),
        ("clone", (torch.ones(2, dtype=torch.bfloat16),)),
        ("clone", (torch.ones(100_000),)),
        ("index_select", (torch.ones(4, 4), 1, PLACES)),
        ("argmin", (torch.ones(4, 4),)),
    ],
)
def test_other_calls_are_left_to_pytorch(name, arguments):
    assert shortcut(name, arguments, {}, getattr(torch.Tensor, name)(*arguments)) is None


def test_the_tensors_of_other_calls_can_still_grow():
    empty = torch.empty(0)
    shortcut("empty", (0,), {}, empty)
    assert torch.add(torch.ones(3), 1, out=empty).tolist() == [2, 2, 2]
