#!/bin/sh
# Stands in for rpicam-vid on a Pi 5, whose rows are padded to 128 bytes. Files beside it steer it:
# with `busy` it fails, and with `once` it exits after its frames. Frame n is filled with byte n.
PATH=/usr/bin:/bin
here=$(dirname "$0")

if [ "$1" = --list-cameras ]; then
  echo "Available cameras
-----------------
0 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [103.33 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
           'SRGGB8' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                      1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                      3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]

1 : ov5647 [2592x1944] (/base/soc/i2c0mux/i2c@0/ov5647@36)
    Modes: 'SGBRG10_CSI2P' : 1296x972 [43.25 fps - (0, 0)/2592x1944 crop]

2 : imx708 [4608x2592 10-bit RGGB] (/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]"
  exit
fi

printf %s $$ > "$here/pid"
echo "$*" > "$here/arguments"
head -c 200000 /dev/zero | tr '\0' '\n' >&2 # More chatter than a pipe holds.
if [ -e "$here/busy" ]; then
  echo "ERROR: *** failed to acquire camera ***" >&2
  exit 255
fi

while [ $# -gt 0 ]; do
  case $1 in
    --width) stride=$((($2 + 127) / 128 * 128)) ;;
    --height) height=$2 ;;
  esac
  shift
done
for frame in 1 2 3 4 5 6 7; do
  head -c $((stride * height * 3 / 2)) /dev/zero | tr '\0' "\\00$frame"
done
touch "$here/sent"
[ -e "$here/once" ] || exec sleep 60
