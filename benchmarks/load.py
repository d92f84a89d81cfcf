"""Clients that each send one text at a time, and take little of the processor that they measure."""

import asyncio
import json
import re
import time
from urllib.parse import urlsplit


def one_text_each(url, texts, clients):
    """The seconds that all of it took, and those of each request."""
    address, waiting, times = urlsplit(url), iter(texts), []

    async def client():
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        for text in waiting:
            body, started = json.dumps({"texts": [text]}), time.perf_counter()
            writer.write(
                f"POST /v1/classify HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Type: "
                f"application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            head = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(
                int(re.search(rb"(?i)content-length: (\d+)", head)[1])
            )
            if not head.startswith(b"HTTP/1.1 200"):
                raise SystemExit(f"{url} answered {head + answer}")
            times.append(time.perf_counter() - started)
        writer.close()

    async def everyone():
        await asyncio.gather(*(client() for _ in range(clients)))

    started = time.perf_counter()
    asyncio.run(everyone())
    return time.perf_counter() - started, times
