// Gives up on an endless call with the official MCP client, and makes another.
// Usage: cancelling_client.mjs VERSION (URL | COMMAND...)
import assert from "node:assert";
import { client } from "./connected_client.mjs";

await assert.rejects(client.callTool({ name: "get_slow" }, { timeout: 2000 }));
assert.equal((await client.callTool({ name: "get_first" })).isError, false);
await client.close();
