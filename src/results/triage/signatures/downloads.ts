import { anyOf, FAILED, not, root, secondary, vague } from './signature.ts';

/** What launchers, and our staging script, print for an image that is not there. */
export const IMAGE_MISSING = 'container image path does not exist';

const IMAGE_FILE = /\.(sqsh|squashfs|sif)\b(?!\.lock)/;
const IMAGE_REGISTRY =
  /(?<!(model|service|metrics|worker) )\bregistry\b(?!\.(py|rs))|\/v2\/([^\s/]{1,200}\/){1,12}(manifests|blobs)\/|docker:\/\/|\b(docker|nvcr|ghcr|quay|gcr)\.io|\.docker\.com|\becr\.aws|\[ERROR\] URL http/;
const MODEL_HUB =
  /huggingface\.co|\bhf\.co\b|hf-mirror\.com|modelscope\.cn|HfHubHTTPError|CAS (service|Client) [Ee]rror|huggingface_hub\.(errors|utils)|hf_transfer/;
const GIT_HOST =
  /unable to access 'http|^ *The requested URL returned|\bremote: |RPC failed; HTTP|\b(github|githubusercontent|gitlab)\.com/;
const PACKAGE_INDEX =
  /pypi\.(org|nvidia\.com)|pythonhosted\.org|download\.pytorch\.org|wheels\.vllm\.ai|astral\.sh|anaconda\.(org|com)|crates\.io|(archive|security|ports)\.ubuntu\.com/;

/** A status code alone might come from the benchmarked server, whose failure must not be retried. */
const REMOTE_HOST = anyOf(
  IMAGE_REGISTRY,
  MODEL_HUB,
  GIT_HOST,
  PACKAGE_INDEX,
  /received unexpected HTTP status|error pulling image|(reading|writing|copying) blob|(fetching|reading) manifest/,
  /pyxis: .{0,20}curl: /,
);
const OWN_SERVER = /\bopenai\.\w{1,40}Error|\/v1\/(chat\/)?completions|\/v1\/models|\/(health|generate|metrics)\b/;
/** A proxy answers in this way for a host that it can't or may not reach. */
const NOT_THE_HOST = anyOf(
  OWN_SERVER,
  /ProxyError|Tunnel connection failed|from proxy after CONNECT|CONNECT tunnel failed/,
);

const status = (codes: string): RegExp =>
  new RegExp(
    `(error|status|code|http|returned|answered|response|registry)\\W{1,3}(${codes})\\b|` +
      `\\b(${codes}):? (too many|client|server|internal|bad gateway|service|gateway|unauthorized|forbidden|not found)`,
    'i',
  );

/** A host that can't be resolved or reached at all is left out: many compute nodes have no way to the internet. */
const INTERRUPTED = anyOf(
  /Read ?timed? ?out|read operation timed out|TLS handshake timeout|connection reset by peer|(unexpected|:) EOF|IncompleteRead/,
  /Remote end closed connection|Empty reply from server|\bstream error: |was not closed cleanly|non-properly terminated/,
  /read tcp .{0,100}(i\/o timeout|timed out)|while reading body|error decoding response body|Operation too slow/,
);

/** Only a download fails in these ways, so the line need not name a host. */
const BROKEN_DOWNLOAD = anyOf(
  /Connection broken: IncompleteRead\(\d{1,15} bytes read, \d{6,15} more expected/,
  /Consistency check failed: file should be of size/,
  /Failed to download distribution due to network timeout|fetch-pack: unexpected disconnect/,
  /\bremote( error)?: Internal Server Error/,
  /CAS service error.{0,60}Timer expired|hyper::Error\(Body, .{0,80}IncompleteBody/,
  /DECRYPTION_FAILED_OR_BAD_RECORD_MAC|Failed to fetch http.{0,300}(Hash Sum mismatch|Mirror sync in progress)/,
);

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
      /failed to resolve reference \S{1,300} \S{1,300} not found|\bname[ _]unknown: |requested image not found/,
      /no such (squashfs|container image)/,
      /\b(container|docker|squash(fs)?) (image|file) (\S{1,300} )?(is |was )?(not found|does not exist|missing)(?!.{0,20}(locally|ing\b))/,
    ),
  ),
  root('image-missing', anyOf(IMAGE_REGISTRY), status('404')),
  root(
    'credentials',
    /gated repo|GatedRepoError|is restricted(\.| and) you|LocalTokenNotFoundError|not in the authorized list|awaiting a review from the repo/i,
  ),
  root(
    'model-missing',
    anyOf(
      /(Repository|Revision)NotFoundError|(Repository|Revision) Not Found for url|Repo id must (be in the form|use)/,
      /is not a valid (model|git) identifier|Invalid repository ID or local directory|Incorrect path_or_model_id/,
      /No (safetensors|model weights|weight files) (files )?(were )?found/,
      /Could not (find|locate) (the )?model\b(?! (class|arch))/,
      /Cannot find any model weights|does not appear to have (a file|files) named|no file named \S{0,40}model/,
      /Unrecognized model in \S{1,300} Should have a .model_type/,
      /No (valid |supported )?config(uration|\.json)? (file |format )?found|Cannot find an appropriate cached snapshot/,
      /is not a local folder|Can't load (the )?model for|(?<!Local)EntryNotFoundError|Entry Not Found for url/,
      /\b(model|checkpoint|weights)([ _](path|dir|directory|folder|files?))?:? (\S{1,300} )?(is |was )?(not found|does not exist)/,
    ),
    // The benchmarked server answers in this way to a request for another model.
    not(/The model `|NotFoundError['"]/),
    not(FETCHES_IT),
  ),
  root(
    'model-missing',
    /no such file or directory/i,
    /\.(safetensors|gguf)\b|\/(config|tokenizer(_config)?|hf_quant_config)\.json|\/models--|pytorch_model|tokenizer\.model/,
  ),
  root(
    'credentials',
    anyOf(
      /unauthorized: |authentication required|requested access to the resource is denied|no basic auth credentials/,
      /could not read (Username|Password) for|Authentication failed for|Permission denied \(publickey/,
      /Invalid (user token|credentials in Authorization)|Bad credentials|\btoken (\S{1,60} )?(is|has) (invalid|expired)/,
      /Token is required|HTTP Basic: Access denied|Invalid username or token|Write access to repository not granted/,
      /remote: Repository not found/,
      /incorrect username or password|invalid username\/password|denied: (access forbidden|permission)/,
      /insufficient_scope|Unable to locate credentials/,
    ),
  ),
  root('registry-unavailable', /HTTP Error 403: rate limit exceeded/),
  root('credentials', REMOTE_HOST, anyOf(status('40[13]'), /: (denied|unauthorized)\b/)),
  root('registry-unavailable', /\btoomanyrequests\b|reached your (unauthenticated )?pull rate limit/i),
  root('registry-unavailable', REMOTE_HOST, status('408|429|50[0234]|52\\d'), not(NOT_THE_HOST)),
  root(
    'registry-unavailable',
    REMOTE_HOST,
    /Too Many Requests|Service Unavailable|Bad Gateway|Gateway Time-?out|too many (429|50[0234]) error/i,
    not(NOT_THE_HOST),
  ),
  root('registry-unavailable', /We had to rate limit (you|your IP)|you hit the quota of \d/),
  root('registry-unavailable', BROKEN_DOWNLOAD, not(NOT_THE_HOST)),
  root('registry-unavailable', REMOTE_HOST, INTERRUPTED, not(NOT_THE_HOST)),
  root('registry-unavailable', /pyxis: |RPC failed; /, /(curl:? \(?|result=)(16|18|52|55|56|92)\b/),
  // A client asks for a token only once the registry has answered, so the node can reach it.
  root('registry-unavailable', IMAGE_REGISTRY, /\/token\?/, /context deadline exceeded|Client\.Timeout exceeded/),
  // hf_transfer wraps every error in this one, so a lasting error in the same log outranks it.
  secondary('registry-unavailable', /An error occurred while downloading using .hf_transfer/),
  // Our staging script tries again only after an error that may pass.
  root('registry-unavailable', /sweepgate: three imports of /),
  vague('credentials', /Invalid username or password|\b40[13] (Client Error|Unauthorized|Forbidden)/i, not(OWN_SERVER)),
  vague('credentials', /\bHF_TOKEN\b/, /not set|unbound|missing|required/i, FAILED),
  // A download that was cut short leaves such files, and a retry reads them again.
  vague(
    'model-missing',
    /Error while deserializing header|MetadataIncompleteBuffer|incomplete metadata, file not fully covered|incomplete after hf download/,
  ),
  vague('model-missing', MODEL_HUB, status('404')),
  vague(
    'model-missing',
    /LocalEntryNotFoundError|OfflineModeIsEnabled|couldn't find (it|them) in the cached files|(Can't|Failed to) load (the configuration|tokenizer)/,
  ),
];
