// The parts of Node.js that register.cjs uses, for the type checker.
declare const __dirname: string;
declare const __filename: string;
declare const require: { cache: Record<string, unknown> };
declare const process: {
    argv: string[];
    execArgv: string[];
    env: Record<string, string | undefined>;
    versions: { node: string };
    stderr: { write(text: string): void };
    dlopen(module: { exports: object }, path: string): void;
};
