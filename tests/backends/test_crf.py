import itertools
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchcrf import CRF

from kpe_cli.backends.chain import Chain
from kpe_cli.backends.torch.crf import FORBIDDEN, BioCrf
from kpe_cli.records.bio import mentions_from_tags

NAMES = ["O", "B-0", "I-0", "B-1", "I-1"]


@st.composite
def problems(draw, longest):
    """A CRF with random weights, and a padded batch of emissions."""
    torch.manual_seed(draw(st.integers(0, 10**6)))
    crf = BioCrf(draw(st.integers(1, 2)))
    with torch.no_grad():
        for parameter in crf.parameters():
            parameter += torch.randn_like(parameter) * (parameter != FORBIDDEN)
    lengths = torch.tensor(draw(st.lists(st.integers(1, longest), min_size=1, max_size=3)))
    mask = torch.arange(lengths.max()) < lengths.unsqueeze(1)
    return crf, 2 * torch.randn(*mask.shape, crf.num_tags), mask


def original(crf):
    plain = CRF(crf.num_tags, batch_first=True)
    plain.load_state_dict(crf.state_dict())
    return plain


def brute_force(crf, emissions):
    """Every tag sequence, with its probability."""
    start, moves, end, emitted = (
        value.tolist() for value in (crf.start_transitions, crf.transitions, crf.end_transitions, emissions)
    )
    paths = list(itertools.product(range(crf.num_tags), repeat=len(emissions)))
    scores = [
        start[path[0]]
        + sum(emitted[time][tag] for time, tag in enumerate(path))
        + sum(moves[one][other] for one, other in itertools.pairwise(path))
        + end[path[-1]]
        for path in paths
    ]
    return dict(zip(paths, torch.tensor(scores, dtype=torch.float64).softmax(0).tolist(), strict=True))


@given(problems(longest=20))
def test_likelihoods_and_gradients_equal_pytorch_crfs(problem):
    crf, emissions, mask = problem
    paths = crf.decode(torch.randn_like(emissions), mask)
    tags = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, paths)), batch_first=True)
    results = []
    for layer in (crf, original(crf)):
        likelihoods = layer(emissions.requires_grad_(), tags, mask, reduction="none")
        wanted = [emissions, *layer.parameters()]
        results.append([likelihoods, *torch.autograd.grad(likelihoods.sum(), wanted, materialize_grads=True)])
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)


@given(problems(longest=5), st.sampled_from([0, 0.05]))
def test_best_paths_likelihoods_and_span_probabilities_equal_brute_force(problem, floor):
    crf, emissions, mask = problem
    chain = Chain.of({f"crf.{name}": value.numpy() for name, value in crf.state_dict().items()})
    for row in range(len(mask)):
        own = emissions[row, mask[row]]
        spans = chain.span_probabilities(own.double().numpy(), floor)
        paths = brute_force(crf, own)
        best = max(paths, key=paths.get)
        assert tuple(crf.decode(emissions, mask)[row]) == tuple(chain.best_path(own.double().numpy())) == best
        assert crf(own[None], torch.tensor([best])).exp().item() == pytest.approx(paths[best], rel=1e-3)
        totals, typed = Counter(), Counter()
        for path, probability in paths.items():
            for start, end, kind in mentions_from_tags(NAMES[tag] for tag in path) if probability else ():
                totals[start, end] += probability
                typed[start, end, int(kind)] += probability
        expected = {span: total for span, total in totals.items() if total >= floor}
        assert {(start, end): score for start, end, score, _ in spans} == pytest.approx(expected, abs=1e-6)
        assert all(typed[start, end, kind] >= score / 2 - 1e-9 for start, end, score, kind in spans)


def test_inside_never_follows_outside():
    emissions = torch.tensor([[[0.0, 1, 50], [50, 0, 0], [0, 1, 40]]])
    assert BioCrf().decode(emissions) == [[1, 0, 1]]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_long_extreme_input_gives_a_finite_loss_and_gradient(dtype):
    torch.manual_seed(0)
    emissions = (60 * torch.randn(1, 2000, 3).sign()).to(dtype).requires_grad_()
    loss = -BioCrf()(emissions, torch.zeros(1, 2000, dtype=torch.long), torch.ones(1, 2000, dtype=torch.bool))
    loss.backward()
    assert loss.dtype == torch.float32
    assert 0 < loss < 2000 * 121
    assert emissions.grad.isfinite().all()
