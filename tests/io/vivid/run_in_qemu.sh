#!/bin/bash
# Usage: run_in_qemu.sh PROGRAM FOLDER [ARGUMENT]...
# Runs PROGRAM in a virtual machine that has vivid, the kernel's virtual camera. Debian's kernel is
# downloaded into FOLDER once, and never installed.
set -euo pipefail
PATH=$PATH:/usr/sbin
program=$(realpath "$1")
mkdir -p "$2"
cd "$2"
shift 2

fetch_kernel() {
  local package
  package=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ {print $2}')
  rm -rf unpacked ./*.deb
  apt-get -qq download "$package"
  dpkg-deb --extract ./*.deb unpacked
  local version=${package#linux-image-}
  depmod --basedir unpacked "$version"
  mkdir -p modules
  # Numbered in the order in which they must be loaded.
  modprobe --dirname unpacked --set-version "$version" --show-depends vivid |
    awk '$1 == "insmod" && !seen[$2]++ {printf "%s %02d\n", $2, ++n}' |
    while read -r module number; do cp "$module" "modules/$number-$(basename "$module")"; done
  mv modules/*-vivid.ko vivid.ko
  mv "unpacked/boot/vmlinuz-$version" kernel
  rm -rf unpacked ./*.deb
}

make_initramfs() {
  rm -rf root
  mkdir -p root/{bin,dev,proc,sys,tmp}
  cp -r modules vivid.ko root/
  cp /bin/busybox root/bin/
  cp "$program" root/program
  ldd "$program" | grep -o '/[^ ]*' | xargs cp --parents --dereference --target-directory root
  cat > root/init <<END
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs none /dev
mount -t proc none /proc
mount -t sysfs none /sys
for module in /modules/*; do insmod \$module; done
/program --gtest_color=no ${*@Q}
echo "exit status \$?"
poweroff -f
END
  chmod -R a+rX root
  chmod +x root/init
  (cd root && find . | cpio --quiet --create --format newc) > initramfs
}

[ -e kernel ] || fetch_kernel
make_initramfs "$@"
timeout 900 qemu-system-x86_64 -m 512 -nic none -nographic -no-reboot -kernel kernel \
  -initrd initramfs -append 'console=ttyS0 quiet panic=-1 freckle_vivid_test=1' < /dev/null |
  tr -d '\r\033' | tee console.txt
grep -qx 'exit status 0' console.txt
