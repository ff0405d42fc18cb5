<?xml version="1.0" encoding="utf-8"?>
<clpeak format_version="2" clpeak_version="2.0.1" os="Android">
  <run backend="Vulkan" platform="Vulkan" device="Sample GPU" driver="1.0"/>
  <run backend="OpenCL" platform="Sample &amp; Co" device="Sample GPU" driver="40.1">
    <prop name="Compute units" value="4"/>
    <prop name="Clock frequency" value="800 MHz"/>
    <category name="fp_compute">
      <test name="single_precision_compute" unit="gflops">
        <metric name="float">200.25</metric>
        <metric name="float2" status="error" reason="/home/5ec2e7"/>
      </test>
    </category>
  </run>
  <run backend="CUDA" platform="CUDA" device="Sample GPU" driver="13.0">
    <prop name="Arch" value="sm_120"/>
    <prop name="SMs" value="30"/>
  </run>
</clpeak>
