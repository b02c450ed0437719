// The build without Redis, which Octokit's plugins also import, comes without types.
declare module 'bottleneck/light.js' {
  export { default } from 'bottleneck';
}
