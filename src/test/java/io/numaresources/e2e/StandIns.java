package io.numaresources.e2e;

import java.nio.file.Path;
import java.util.List;

/** Scheduler images, each with a fault of its own. All but {@link #stock} imitate OpenShift's 4.14. */
final class StandIns {
    private static final Path ROOT = Path.of("target/stand-ins");
    private static final String OPENSHIFT = "openshift-4.14.sh";
    private static final String BUILD = """
            set -e
            root=$1/root
            rm -rf "$root" && mkdir -p "$root/bin"
            cp "$(command -v busybox)" "$root/bin/"
            for program in sh grep sed yes head sleep; do ln -s busybox "$root/bin/$program"; done
            install "src/test/resources/stand-ins/$4" "$root/bin/kube-scheduler"
            cat >"$root/fault"
            if [ -n "$3" ]; then
              install "$3" "$root/stock"
              loader=$(ldd /bin/sh | grep -o '/[^ ]*/ld-linux[^ ]*' | head -n 1)
              install -D "$loader" "$root$loader"
            fi
            lab/pack-image "$1/image.tar" "$2" "$root" --config.env=PATH=/bin
            rm -rf "$root"
            """;

    private StandIns() {}

    /** Loads a kube-scheduler binary under this name, with flags that it adds to every run. */
    static void stock(Lab lab, String image, String binary, String flags) {
        load(lab, image, "exec /stock \"$@\" " + flags, binary, "stock.sh");
    }

    /** Loads an image that never gets as far as scheduling, and returns its name. */
    static String broken(Lab lab, String name, String fault) {
        return load(lab, tag(name), fault, "", OPENSHIFT);
    }

    /** Loads an image that schedules with Kubernetes 1.29, which has no /readyz either, unless the fault strikes. */
    static String working(Lab lab, String name, String fault) {
        return load(lab, tag(name), fault, Lab.variable("TOOLS") + "/kubernetes-1.29/bin/kube-scheduler", OPENSHIFT);
    }

    /** The tag says nothing true, as the operator must not go by it. */
    static String tag(String name) {
        return "localhost/" + name + ":v4.20";
    }

    private static String load(Lab lab, String image, String fault, String stock, String script) {
        Path directory = ROOT.resolve(image.replaceAll("\\W", "-"));
        Command.run(List.of("bash", "-c", BUILD, "-", directory.toString(), image, stock, script), fault + "\n")
                .orFail();
        lab.numaCluster("load-image", directory.resolve("image.tar").toString());
        return image;
    }
}
