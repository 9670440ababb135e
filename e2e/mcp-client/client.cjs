// Starts a run through `ralph mcp serve`, and prints its report. The client
// holds each reply to its tool's schema.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function connect() {
  const client = new Client({ name: "e2e", version: "1" });
  await client.connect(new StdioClientTransport({ command: "ralph", args: ["mcp", "serve"] }));
  return [client, (await client.listTools()).tools.map((tool) => tool.name)];
}

async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(`${name}: ${result.content[0].text}`);
  const reply = result.structuredContent;
  return reply.unfinished ? call(client, name, { ...args, cursor: reply.next_cursor }) : reply;
}

async function main() {
  const request = JSON.parse(process.argv[2]);
  let [client, tools] = await connect();
  const { passed } = await call(client, "preflight", request);
  const { id } = await call(client, "run_start", request);
  await client.close();

  require("node:fs").writeFileSync(`${process.env.HOME}/server-gone`, "");
  [client] = await connect();
  while ((await call(client, "run_wait", { id })).live);
  const report = await call(client, "run_report", {});
  await client.close();
  console.log(JSON.stringify({ tools, passed, id, report }));
}

main();
