// What a survey of a sound OpenCL driver must give: `ok`, unless the device's own properties lack the feature.

function lacksFeature({ properties }, workload) {
  const extensions = `${properties.CL_DEVICE_EXTENSIONS}`;
  const hasImages = properties.CL_DEVICE_IMAGE_SUPPORT;
  const hasFeature = {
    fp16: extensions.includes("cl_khr_fp16"),
    fp64: extensions.includes("cl_khr_fp64"),
    image_read: hasImages,
    image_formats: hasImages,
    subgroups: /cl_(khr|intel)_subgroups/.test(extensions) || properties.CL_DEVICE_MAX_NUM_SUB_GROUPS > 0,
  };
  return hasFeature[workload] === false;
}

// The one fault that a driver in these tests is known to have. docs/workloads.md describes it.
const isKnownBug = ({ driver }, detail) =>
  driver.startsWith("3.1") &&
  /^R half: a channel written .*; right: RGBA 8-bit, R 8-bit, RGBA half, RGBA float, R float$/.test(detail);

// One line for each result of the device that is anything else.
export const unexpectedResults = (device) =>
  device.results
    .filter(({ workload, status, detail }) =>
      status === "unsupported" ? !lacksFeature(device, workload) : status !== "ok" && !isKnownBug(device, detail),
    )
    .map(({ workload, status, detail }) => `${workload} is ${status}: ${detail}`);
