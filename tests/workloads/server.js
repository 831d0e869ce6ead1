// Prints its pid and port, and answers /N with a digest of N objects. It exits with 3 when its input ends.
'use strict';
const crypto = require('crypto');
const http = require('http');

const server = http.createServer((request, response) => {
    const items = Array.from({ length: Number(request.url.slice(1)) }, (_, id) => ({ id, name: `item ${id}` }));
    response.end(crypto.createHash('sha256').update(JSON.stringify(items)).digest('hex'));
});
server.listen(0, '127.0.0.1', () => console.log(process.pid, server.address().port));
process.stdin.resume().on('end', () => {
    console.log('stopping');
    process.exit(3);
});
