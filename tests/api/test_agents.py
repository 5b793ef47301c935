import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters


def test_an_agent_searches_and_reads_only_what_its_user_may_see(library):
    library.accounts.add("rae", "correct horse", collections=["default"])
    words = ["-m", "doc2dial", "mcp", "--library", str(library.settings.library), "--user", "rae"]

    async def explore():
        async with Client(StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))) as agent:

            async def call(tool, **arguments):
                return (await agent.call_tool(tool, arguments)).structured_content

            assert len((await call("documents"))["result"]) == 2
            found = (await call("search", query="grace period", documents=[]))["result"][0]
            tree = await call("contents", document=found["document"])
            assert tree["headings"][found["section"]]["text"] == found["path"][-1]
            assert (await call("read_section", document=found["key"], section=found["section"]))["text"] == found[
                "text"
            ]
            facts = (await call("facts", relations=["grace_period"]))["result"]
            assert {fact["value"] for fact in facts} == {"30 days", "45 days"}
            assert (await call("facts", filter={"tags": ["none"]}))["result"] == []
            for filter, cause in (({"tag": "family"}, "tag"), ({"since": "May"}, "not a date")):
                refused = await agent.call_tool("documents", {"filter": filter})
                assert refused.is_error and cause in refused.content[0].text
            hidden = await agent.call_tool("contents", {"document": "zanzibar.md"})
            assert hidden.is_error and "zanzibar.md" in hidden.content[0].text

    with ThreadPoolExecutor() as thread:  # Playwright's loop may be running in this one
        thread.submit(asyncio.run, explore()).result()
