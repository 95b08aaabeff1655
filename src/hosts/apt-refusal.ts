/** The name that apt-get did not know, if that is why it failed. */
export function unknownPackageIn(aptOutput: string): string | undefined {
  const match = /Unable to locate package (\S+)|Package '([^']+)' has no installation candidate/.exec(aptOutput);
  return match?.[1] ?? match?.[2];
}

export function noSuchPackage(name: string): string {
  return `there is no package called "${name}". Correct it under needs.packages in the fault's fault.yaml.`;
}
