// Drives a server with the official MCP client, which checks every message and result, and prints what it saw.
// Usage: official_client.mjs VERSION (URL | COMMAND...)
import { client } from "./connected_client.mjs";

const call = (name, input) => client.callTool({ name, arguments: input });
const seen = {
  version: client.getNegotiatedProtocolVersion(),
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools.map((tool) => tool.name),
  read: await call("list_orders", { customer: "bob" }),
  write: await call("add_order", { customer: "cy" }),
  refused: await call("list_orders", { customer: 5 }),
  unknown: await call("drop_everything", {}).catch((error) => error.code),
};
await client.close();
console.log(JSON.stringify(seen));
