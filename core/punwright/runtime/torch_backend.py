"""Running a network in torch: on CUDA, and while it is trained."""

import torch

from punwright.runtime.batches import Backend, Batch, Outputs


def torch_backend(network: torch.nn.Module, device: str) -> Backend:
    def run(batch: Batch) -> Outputs:
        inputs = {name: torch.from_numpy(array).to(device) for name, array in batch.items()}
        with torch.no_grad():
            return [output.float().cpu().numpy() for output in network(**inputs)]

    return run
