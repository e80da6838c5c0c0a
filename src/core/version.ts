/** Replaced by the build. */
declare const PACKAGE_VERSION: string | undefined;

export const VERSION: string = typeof PACKAGE_VERSION === "string" ? PACKAGE_VERSION : "0.0.0-source";

declare const SOURCE_DIGEST: string | undefined;

/** Changes with any change to the code or its dependencies. */
export const BUILD_ID: string = typeof SOURCE_DIGEST === "string" ? SOURCE_DIGEST : String(Math.random());
