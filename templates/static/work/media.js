// Clips and pictures, on a connection that comes and goes.

// Load it again once it can be reached. If it fails even then, the fault is in the file.
function reloadOnError(media, giveUp) {
  let reachable = false;
  media.onerror = async () => {
    if (!window.AbortController || media.src.startsWith("blob:")) return giveUp();
    let tries = 0;
    await patiently(async () => (++tries, !media.isConnected || (await fetch(media.src, { method: "HEAD", signal: within(30) })).ok));
    if (reachable && tries === 1) return giveUp();
    reachable = true;
    media.src = media.src;
  };
  if (media.error || (media.complete && !media.naturalWidth)) media.onerror();
}

function play(video) {
  const original = one("a", video.parentNode);
  const fallBack = () => {
    if (!original) return (video.controls = true);
    const { width, height } = video;
    const alt = video.getAttribute("aria-label");
    const picture = Object.assign(new Image(), { src: original.href, width, height, alt });
    video.replaceWith(picture);
    original.hidden = true;
    if (video.error) return reloadOnError(picture, () => {});
    // With no signal, the clip that is on the phone is all there is.
    picture.onerror = () => {
      picture.replaceWith(video);
      [original.hidden, video.controls] = [false, true];
    };
  };
  if (original) original.onclick = (event) => (event.preventDefault(), fallBack());
  reloadOnError(video, fallBack);
  video.onclick = () => (video.controls = true);
  // Power saving forbids autoplay. A play button costs less data than the GIF.
  Promise.resolve(video.play()).catch((error) => {
    if (error.name === "NotAllowedError") video.controls = true;
  });
}

onTask((form) => {
  all("video", form).forEach(play);
  for (const picture of all(".pivot img", form)) reloadOnError(picture, () => {});
});
