// The page works from any folder of any host.
export default { base: "./", worker: { format: "es" }, build: { chunkSizeWarningLimit: 1000 } };
