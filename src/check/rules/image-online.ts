import { distinctBy, groupBy } from '../../core/collections.ts';
import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import type { BuiltInRule, Severity } from '../../core/rules.ts';
import { didYouMean } from '../../core/suggest.ts';
import type { Change } from '../../plan/change.ts';
import type { Registry } from '../../ports/registry.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import { normalImage, parseImage, type ImageReference } from '../../project/image.ts';
import type { Project } from '../../project/project.ts';
import { clusterLabel, type Runners } from '../../project/runners/runners.ts';
import { imagesOfConfig, type NamedImage } from '../images.ts';

const OCI_ARCHITECTURES = { x86_64: 'amd64', aarch64: 'arm64' };

type Platform = { id: string; arch: keyof typeof OCI_ARCHITECTURES };

/** A finding about an image that does not have its place yet. */
interface ImageFault {
  rule: BuiltInRule;
  message: Bilingual;
  hint: Bilingual;
  severity?: Severity;
}

function unchecked(rule: BuiltInRule, subject: Bilingual, reason: Bilingual): ImageFault {
  return {
    rule,
    severity: 'notice',
    message: { en: `could not check ${subject.en}: ${reason.en}`, zh: `无法检查${subject.zh}：${reason.zh}` },
    hint: {
      en: 'try again later; a private image needs `docker login` first',
      zh: '请稍后重试；私有镜像需要先执行 `docker login`',
    },
  };
}

async function notFound(registry: Registry, image: ImageReference): Promise<ImageFault> {
  const name = `${image.registry}/${image.repository}`;
  const { tag = 'latest', digest } = image;
  const message = {
    en: `${name} has no ${digest ? 'digest' : 'tag'} \`${digest ?? tag}\`, so every job would fail to import it`,
    zh: `${name} 中没有 ${digest ? 'digest' : 'tag'} \`${digest ?? tag}\`，所有任务都将无法导入该镜像`,
  };
  const fault = (en: string, zh: string): ImageFault => ({ rule: 'image/unavailable', message, hint: { en, zh } });
  if (digest) {
    const now = image.tag === undefined ? undefined : await registry.digest({ ...image, digest: undefined });
    if (now?.value) return fault(`\`${tag}\` is now \`${now.value}\``, `\`${tag}\` 现在指向 \`${now.value}\``);
  } else {
    const { value: tags } = await registry.tags(image);
    const hint = didYouMean(tag, tags?.filter((other) => other !== tag) ?? []);
    if (hint) return fault(hint.en, hint.zh);
  }
  return fault('check the spelling, or push the image first', '请检查拼写，或先推送该镜像');
}

/** The digest is what gets pulled, so the jobs would run, but under a name that nobody can look up. */
async function lostTag(registry: Registry, image: ImageReference): Promise<ImageFault[]> {
  if (image.tag === undefined || image.digest === undefined) return [];
  const tagged = await registry.digest({ ...image, digest: undefined });
  if (tagged.value || tagged.error) return [];
  const message = {
    en: `the registry has this digest but no tag \`${image.tag}\`, and may delete an image that has no tag`,
    zh: `镜像仓库中有此 digest，但没有 tag \`${image.tag}\`；没有 tag 的镜像可能会被清理`,
  };
  const hint = { en: 'name a tag that the digest has', zh: '请改用该 digest 现有的 tag' };
  return [{ rule: 'image/unavailable', severity: 'warning', message, hint }];
}

/** The clusters behind a label that state their architecture. */
function platformsOf(label: string, runners: Runners | undefined): Platform[] {
  return (runners?.clustersOf(label) ?? []).flatMap((id) => {
    const arch = runners?.facts(clusterLabel(id)).arch;
    return arch ? [{ id, arch }] : [];
  });
}

async function missingBuilds(registry: Registry, image: ImageReference, needs: Platform[]): Promise<ImageFault[]> {
  // Reading a manifest counts against Docker Hub's pull limit, so only do it when there is something to compare.
  if (needs.length === 0) return [];
  const builds = await registry.architectures(image);
  if (builds.error)
    return [unchecked('image/architecture', { en: "the image's architectures", zh: '镜像的架构' }, builds.error)];
  const { value: architectures } = builds;
  if (!architectures) return [await notFound(registry, image)];

  const lacking = needs.filter(({ arch }) => !architectures.includes(OCI_ARCHITECTURES[arch]));
  return [...groupBy(lacking, ({ arch }) => arch)].map(([arch, clusters]) => {
    const ids = clusters.map(({ id }) => `\`${id}\``);
    const wanted = `linux/${OCI_ARCHITECTURES[arch]}`;
    const has = architectures.map((name) => `linux/${name}`);
    return {
      rule: 'image/architecture',
      message: {
        en: `this image has no ${wanted} build, so it would not start on the ${arch} nodes of ${ids.join(', ')}`,
        zh: `此镜像没有 ${wanted} 构建，无法在 ${ids.join('、')} 的 ${arch} 节点上启动`,
      },
      hint: {
        en: `it has ${has.join(', ') || 'no Linux build'}; choose a tag that is built for ${wanted}`,
        zh: `现有构建：${has.join('、') || '无 Linux 构建'}；请改用支持 ${wanted} 的 tag`,
      },
    };
  });
}

/** Asks the registry whether an image exists and has the needed builds. A malformed reference is skipped. */
async function imageFaults(registry: Registry, reference: string, needs: Platform[]): Promise<ImageFault[]> {
  const { value: image } = parseImage(reference);
  if (!image) return [];
  const present = await registry.digest(image);
  if (!present.error && !present.value) return [await notFound(registry, image)];
  if (present.error) {
    const subject = { en: `that \`${reference}\` exists`, zh: ` \`${reference}\` 是否存在` };
    return [unchecked('image/unavailable', subject, present.error)];
  }
  return [...(await lostTag(registry, image)), ...(await missingBuilds(registry, image, needs))];
}

export async function checkImagesOnline(
  registry: Registry,
  configs: NamedConfig[],
  project: Project,
): Promise<Diagnostic[]> {
  const findings = configs.flatMap((named) =>
    imagesOfConfig(named, project).map(async ({ reference, placeOf }) => {
      const faults = await imageFaults(registry, reference, platformsOf(named.config.runner, project.runners.value));
      return faults.map(({ rule, message, ...details }) =>
        finding(rule, placeOf(), message, { ...details, config: named.key, subject: reference }),
      );
    }),
  );
  return (await Promise.all(findings)).flat();
}

/** The images of a config that the base's config of the same key lacks. */
export function newImages(named: NamedConfig, { base, head }: Change): NamedImage[] {
  const before = base.masters.has(named.key) ? base.masters.config(named.key).value : undefined;
  if (before) base.recipes.prefetch(base.referencesOf(named.key));
  const old = new Set((before ? imagesOfConfig(before, base) : []).map(({ reference }) => normalImage(reference)));
  return imagesOfConfig(named, head).filter(({ reference }) => !old.has(normalImage(reference)));
}

/** Without the registry, says which images nobody has looked for yet. One that the base uses anywhere is not new. */
export function imagesNotLookedUp(configs: NamedConfig[], change: Change): Diagnostic[] {
  const { masters } = change.base;
  const isNew = ({ reference }: NamedImage): boolean =>
    !parseImage(reference).error &&
    !masters.keysMentioning(reference).some((key) => masters.fieldText(key, 'image') === reference);
  const images = configs.flatMap((named) => newImages(named, change).map((image) => ({ ...image, config: named.key })));
  const firstUses = distinctBy(images, ({ reference }) => reference);
  return firstUses.filter(isNew).map(({ reference, placeOf, config }) => {
    const message = {
      en: `the new image \`${reference}\` was not looked up in its registry`,
      zh: `未向镜像仓库查询新镜像 \`${reference}\` 是否存在`,
    };
    const hint = { en: '`--online` looks it up', zh: '加上 `--online` 即可查询' };
    return finding('image/unavailable', placeOf(), message, { severity: 'notice', config, hint });
  });
}
