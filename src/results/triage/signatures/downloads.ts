import { anyOf, FAILED, not, root, vague } from './signature.ts';

/** What launchers, and our staging script, print for an image that is not there. */
export const IMAGE_MISSING = 'container image path does not exist';

const IMAGE_FILE = /\.(sqsh|squashfs|sif)\b(?!\.lock)/;
const IMAGE_REGISTRY =
  /\bregistry\b(?!\.py)|\/v2\/\S{1,200}\/(manifests|blobs)\/|docker:\/\/|\b(docker|nvcr|ghcr|quay)\.io/;
const MODEL_HUB = /huggingface\.co|\bhf\.co\b|hf-mirror\.com|modelscope\.cn|HfHubHTTPError|CAS service error/;
const GIT_HOST = /unable to access 'http|RPC failed; HTTP|\b(github|githubusercontent|gitlab)\.com/;
const PACKAGE_INDEX = /pypi\.org|pythonhosted\.org/;

/** A status code alone might come from the benchmarked server, whose failure must not be retried. */
const REMOTE_HOST = anyOf(
  IMAGE_REGISTRY,
  MODEL_HUB,
  GIT_HOST,
  PACKAGE_INDEX,
  /received unexpected HTTP status|error pulling image/,
);
const OWN_SERVER = /\/v1\/(chat\/)?completions|\/(health|generate)\b/;

const status = (codes: string): RegExp =>
  new RegExp(
    `(error|status|code|http|returned|answered):? \\(?(${codes})\\b|` +
      `\\b(${codes}):? (too many|client|server|internal|bad gateway|service|gateway|unauthorized|forbidden|not found)`,
    'i',
  );

/** A host that can't be resolved or reached at all is left out: many compute nodes have no way to the internet. */
const INTERRUPTED = /Read timed out|TLS handshake timeout|connection reset by peer|(unexpected|:) EOF|IncompleteRead/i;

/** A launcher's note that it gets what it has not found. */
const FETCHES_IT = /\b(downloading|importing|pulling|staging|will (download|import|pull))\b/i;

export const DOWNLOAD_SIGNATURES = [
  root('image-missing', new RegExp(IMAGE_MISSING, 'i')),
  root(
    'image-missing',
    IMAGE_FILE,
    /no such file or directory|not found|does not exist|valid squash|not readable/i,
    not(FETCHES_IT),
  ),
  root(
    'image-missing',
    anyOf(
      /Invalid image (format|reference)|invalid reference format|valid SQUASHFS superblock/,
      /manifest[ _]unknown|manifest for \S{1,300} not found|No such image|image not known/,
      /repository does not exist or may require/,
    ),
  ),
  root('image-missing', anyOf(IMAGE_REGISTRY), status('404')),
  root('credentials', /gated repo|GatedRepoError|is restricted(\.| and) you|LocalTokenNotFoundError/i),
  root(
    'model-missing',
    anyOf(
      /(Repository|Revision)NotFoundError|(Repository|Revision) Not Found for url|Repo id must (be in the form|use)/,
      /is not a valid (model|git) identifier|Invalid repository ID or local directory|Incorrect path_or_model_id/,
      /No (safetensors|model weights|weight files) (files )?(were )?found|Could not (find|locate) (the )?model\b(?! (class|arch))/,
      /Cannot find any model weights|does not appear to have (a file|files) named|no file named \S{0,40}model/,
      /\b(model|checkpoint|weights)([ _](path|dir|directory|folder|files?))?:? (\S{1,300} )?(is |was )?(not found|does not exist)/,
    ),
    // The benchmarked server answers in this way to a request for another model.
    not(/The model `|NotFoundError['"]/),
    not(FETCHES_IT),
  ),
  root('model-missing', /no such file or directory/i, /\.(safetensors|gguf)\b|\/(config|tokenizer)\.json/),
  root(
    'credentials',
    anyOf(
      /unauthorized: |authentication required|requested access to the resource is denied|no basic auth credentials/,
      /could not read (Username|Password) for|Authentication failed for|Permission denied \(publickey/,
      /Invalid (user token|credentials in Authorization)|Bad credentials|\btoken (\S{1,60} )?(is|has) (invalid|expired)/,
    ),
  ),
  root('registry-unavailable', /HTTP Error 403: rate limit exceeded/),
  root('credentials', REMOTE_HOST, anyOf(status('40[13]'), /: (denied|unauthorized)\b/)),
  root('registry-unavailable', /\btoomanyrequests\b|reached your (unauthenticated )?pull rate limit/i),
  root('registry-unavailable', REMOTE_HOST, status('429|50[0234]|52\\d'), not(OWN_SERVER)),
  root('registry-unavailable', REMOTE_HOST, INTERRUPTED, not(OWN_SERVER)),
  root('registry-unavailable', /pyxis: |RPC failed; /, /curl:? \(?(18|56|92)\b/),
  // Our staging script tries again only after an error that may pass.
  root('registry-unavailable', /sweepgate: three imports of /),
  vague('credentials', /Invalid username or password|\b40[13] (Client Error|Unauthorized|Forbidden)/i, not(OWN_SERVER)),
  vague('credentials', /\bHF_TOKEN\b/, /not set|unbound|missing|required/i, FAILED),
  vague('model-missing', MODEL_HUB, status('404')),
  vague(
    'model-missing',
    /LocalEntryNotFoundError|OfflineModeIsEnabled|couldn't find (it|them) in the cached files|(Can't|Failed to) load (the configuration|tokenizer)/,
  ),
];
