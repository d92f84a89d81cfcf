import asyncio

from punwright.errors import Unavailable
from punwright.pipelines.flow import Call
from punwright.topology import CLASSIFY_QUEUE, Operation
from punwright_gateway.batching import Batcher

OPERATION = Operation("test", CLASSIFY_QUEUE, chunk_size=4)


def run(*requests, fail_on=None):
    """Each request's outcome, and the tasks that were sent."""
    tasks = []

    async def send(call, models, request_ids):
        tasks.append(call.items)
        await asyncio.sleep(0)
        if fail_on in call.items:
            raise Unavailable("down", "classify")
        return [{"item": item, **call.options} for item in call.items]

    async def main():
        batcher = Batcher(send)
        calls = (batcher.run(Call(OPERATION, *request), {}, 1, "id") for request in requests)
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(main()), tasks


def test_concurrent_requests_share_a_task_and_get_their_own_results():
    outcomes, tasks = run((["a"],), (["b", "c"],), (["d"],))
    assert len(tasks) == 1
    assert [[r["item"] for r in outcome] for outcome in outcomes] == [["a"], ["b", "c"], ["d"]]


def test_requests_with_other_options_do_not_share():
    outcomes, _ = run((["a"], {"threshold": 0.1}), (["b"], {"threshold": 0.9}))
    assert [outcome[0]["threshold"] for outcome in outcomes] == [0.1, 0.9]


def test_a_large_request_is_split_and_a_small_one_does_not_wait_for_it():
    outcomes, tasks = run((list(range(20)),), (["small"],))
    assert [result["item"] for result in outcomes[0]] == list(range(20))
    assert max(map(len, tasks)) == 4
    assert "small" in tasks[0]


def test_a_failed_task_fails_its_request_and_its_rest_is_dropped():
    (outcome,), tasks = run((list(range(400)),), fail_on=0)
    assert isinstance(outcome, Unavailable)
    assert len(tasks) < 10
