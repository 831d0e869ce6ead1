// Loads the addon into each isolate of Node.js. If anything goes wrong, the program runs unobserved.
'use strict';

const [major, minor] = process.versions.node.split('.').map(Number);

// A Worker with options of its own reads NODE_OPTIONS again. In these versions, one that turns the permission
// model on may not read this file, and would fail to start.
const deniesThisFileToWorkers =
    [20, 21, 23].includes(major) || (major === 22 && minor < 17) || (major === 24 && minor < 2);

/** Takes out what the preload has added. A Worker without options of its own still loads this file. */
function restoreNodeOptions() {
    const { LD_PRELOAD = '', NODE_OPTIONS = '' } = process.env;
    const added = /^--require=\S+\/register\.cjs( |$)/.exec(NODE_OPTIONS);
    if (!added || !LD_PRELOAD.includes('libperfdata-node.so')) {
        return;
    }
    if (added[1] === '') {
        delete process.env.NODE_OPTIONS;
    } else {
        process.env.NODE_OPTIONS = NODE_OPTIONS.slice(added[0].length);
    }
}

/**
 * Tells the addon of each Worker twice: from inside it, and from its parent once it runs. So the addon notices one
 * that has not loaded this file.
 * @param {Addon} addon
 */
function followWorkers({ noteWorker, checkWorker }) {
    noteWorker?.(require('worker_threads').threadId);
    if (checkWorker) {
        process.on('worker', (worker) => {
            const { threadId } = worker;
            worker.once('online', () => checkWorker(threadId));
        });
    }
}

try {
    delete require.cache[__filename];
    if (deniesThisFileToWorkers) {
        restoreNodeOptions();
    }
    if (major >= 18) {
        const evaluates = process.execArgv.some((word) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(word));
        const script = evaluates || process.argv[1] === '-' ? '' : process.argv[1] || '';
        // jps takes the first word for a class, and would show app.js as "js".
        const main = script.replace(/ |\.(?=[^/]*$)/g, '_');
        /** @type {Addon} */
        const addon = {
            version: process.versions.node,
            script,
            command: script && [main, ...process.argv.slice(2)].join(' '),
            options: process.execArgv.join(' '),
        };
        process.dlopen({ exports: addon }, `${__dirname}/perfdata.node`);
        followWorkers(addon);
    }
} catch (error) {
    if (process.env.PERFDATA_LOG) {
        process.stderr.write(`perfdata: cannot load the addon: ${error}\n`);
    }
}
