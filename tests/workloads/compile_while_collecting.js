// Keeps V8's helpers busy with compiling WebAssembly while the main thread collects garbage alone.
// Prints "done", and waits for its input to end. It needs --single-threaded-gc and --expose-gc.
'use strict';
const fs = require('fs');

const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
const sized = (bytes) => number(bytes.length).concat(bytes);
const repeated = (times, bytes) => Array(times).fill(bytes).flat();
const list = (times, bytes) => number(times).concat(repeated(times, bytes));

// Each function multiplies its argument by itself, over and over.
const functions = 400;
const body = [0, 0x20, 0].concat(repeated(500, [0x20, 0, 0x6c]), [0x0b]);
const code = Uint8Array.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
    [1], sized([1, 0x60, 1, 0x7f, 1, 0x7f]), [3], sized(list(functions, [0])), [10], sized(list(functions, sized(body)))));

let compiling = true;
const kept = new Array(50000).fill(null);
WebAssembly.compile(code).then(() => { compiling = false; });
(function churn() {
    for (let made = 0; made < kept.length; made++) {
        kept[made] = { made };
    }
    if (compiling) {
        setImmediate(churn);
    } else {
        globalThis.gc();
        fs.writeSync(1, 'done\n');
        fs.readSync(0, Buffer.alloc(1));
    }
})();
