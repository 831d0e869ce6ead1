// Loads the addon into each isolate of Node.js. If anything goes wrong, the program runs unobserved.
'use strict';

try {
    delete require.cache[__filename];
    if (parseInt(process.versions.node, 10) >= 18) {
        const evaluates = process.execArgv.some((word) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(word));
        const script = evaluates || process.argv[1] === '-' ? '' : process.argv[1] || '';
        // jps takes the first word for a class, and would show app.js as "js".
        const main = script.replace(/ |\.(?=[^/]*$)/g, '_');
        const description = {
            version: process.versions.node,
            script,
            command: script && [main, ...process.argv.slice(2)].join(' '),
            options: process.execArgv.join(' '),
        };
        process.dlopen({ exports: description }, `${__dirname}/perfdata.node`);
    }
} catch (error) {
    if (process.env.PERFDATA_LOG) {
        process.stderr.write(`perfdata: cannot load the addon: ${error}\n`);
    }
}
