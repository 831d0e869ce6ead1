// churn.js ROUNDS [WORKERS [exit]]: allocates on each worker, or without any on the main thread. Unless told to
// exit, it then collects, prints what V8 says of itself to stderr as JSON, and waits for its input to end.
'use strict';
const fs = require('fs');
const v8 = require('v8');
const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');

/** Allocates arrays of known size, of which some survive. Returns the bytes. */
function churn(rounds) {
    const kept = new Array(100000).fill(null);
    const elements = 250;
    for (let made = 0; made < rounds; made++) {
        kept[made % 16 === 0 ? (made / 16) % kept.length : 0] = new Array(elements);
    }
    // An array has a header of four words, and its elements one of two.
    return rounds * 8 * (elements + 6);
}

async function main() {
    const [rounds, workers = 0] = process.argv.slice(2, 4).map(Number);
    const finished = Array.from({ length: workers }, () => new Promise((resolve) => {
        const worker = new Worker(__filename, { workerData: rounds });
        let allocated = 0;
        worker.on('message', (bytes) => { allocated = bytes; });
        worker.on('exit', () => resolve(allocated));
    }));
    const own = workers > 0 ? 0 : churn(rounds);
    const allocated = (await Promise.all(finished)).reduce((sum, bytes) => sum + bytes, own);
    if (process.argv[4] === 'exit') {
        return;
    }
    globalThis.gc();
    const report = { allocated, heap: v8.getHeapStatistics(), spaces: v8.getHeapSpaceStatistics() };
    fs.writeSync(2, `${JSON.stringify(report)}\n`);
    // A blocking read, since an idle event loop would let V8 collect again.
    fs.readSync(0, Buffer.alloc(1));
}

if (isMainThread) {
    main();
} else {
    parentPort.postMessage(churn(workerData));
}
