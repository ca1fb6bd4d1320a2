#!/bin/sh
# Starts the benchmark on the Node that lies beside this script.
here=$(dirname "$(readlink -f "$0")")

# Containers often have a Vulkan driver but no loader.
if ! PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null | grep -q 'libvulkan\.so\.1 .*x86-64'; then
  export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/vulkan-loader"
fi
exec "$here/node" "$here/main.js" "$@"
