// The parts of Node.js that register.cjs uses, for the type checker.
declare const __dirname: string;
declare const __filename: string;
declare const require: { (name: string): unknown; cache: Record<string, unknown> };
declare const process: {
    argv: string[];
    execArgv: string[];
    env: Record<string, string | undefined>;
    versions: { node: string };
    stderr: { write(text: string): void };
    dlopen(module: { exports: object }, path: string): void;
    on(event: 'worker', listener: (worker: Worker) => void): void;
};

declare module 'worker_threads' {
    const threadId: number;
}

interface Worker {
    threadId: number;
    once(event: 'online', listener: () => void): void;
}

/** What register.cjs tells the addon, and the functions that the addon adds if it observes this thread. */
interface Addon {
    version: string;
    script: string;
    command: string;
    options: string;
    noteWorker?(threadId: number): void;
    checkWorker?(threadId: number): void;
}
