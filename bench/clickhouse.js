// Runs ClickHouse on the folder given. Each line of input is a query as a JSON string; each line of output is its
// {seconds} or {error}.
const readline = require("node:readline");
const { Session } = require("chdb");

const session = new Session(process.argv[2]);

function run(query) {
  try {
    const start = performance.now();
    session.query(query);
    return { seconds: (performance.now() - start) / 1000 };
  } catch (error) {
    return { error: error.message };
  }
}

readline
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(run(JSON.parse(line)))))
  .on("close", () => session.close());
