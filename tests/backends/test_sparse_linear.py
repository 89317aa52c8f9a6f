import torch

from kpe_cli.backends.torch.sparse_linear import sparse_linear


def test_it_gives_the_outputs_and_gradients_of_the_plain_layer():
    torch.manual_seed(0)
    layer, mask = torch.nn.Linear(4, 3), torch.arange(6) < torch.tensor([[6], [3], [1], [2]])
    kept = torch.tensor([[1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 1], [0, 0, 0, 0]])
    inputs = torch.randn(4, 6, 4) * kept.unsqueeze(1)
    inputs[0, 0] = 0
    ours, plain = sparse_linear(layer, inputs, mask)[mask], layer(inputs)[mask]
    torch.testing.assert_close(ours, plain)
    gradients = [torch.autograd.grad(outputs.square().sum(), list(layer.parameters())) for outputs in (ours, plain)]
    torch.testing.assert_close(*gradients)
