"""The websocket. Each viewer reads the stored events at its own pace, and holds up nobody."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool

from evoscope_app.api.parameters import Offset, OwnRuns
from evoscope_app.store import NotFoundError
from evoscope_app.store.runs import Runs

#: A close code, because a browser hides the status of a refused handshake.
NO_SUCH_RUN = 4404
_POLL_SECONDS = 0.05

router = APIRouter()


@router.websocket("/runs/{run_id}/stream")
async def stream_run(socket: WebSocket, run_id: str, runs: OwnRuns, after: Offset = 0) -> None:
    await socket.accept()
    gone = asyncio.create_task(_until_gone(socket))
    try:
        with suppress(WebSocketDisconnect):
            await _send_events(socket, runs, run_id, after, gone)
    finally:
        gone.cancel()


async def _send_events(
    socket: WebSocket, runs: Runs, run_id: str, after: int, gone: asyncio.Task[None]
) -> None:
    while not gone.done():
        try:
            batch = await run_in_threadpool(runs.events, run_id, after)
        except NotFoundError:
            return await socket.close(NO_SUCH_RUN, "There is no such run.")
        if batch.ended:
            return await socket.close()
        if batch.events:
            await socket.send_text(f"[{','.join(batch.events)}]")
            after += len(batch.events)
        else:
            await asyncio.wait([gone], timeout=_POLL_SECONDS)
    return None


async def _until_gone(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
