package io.numaresources.model.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.numaresources.k8s.PodName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.HexFormat;

/** The hash of a set of pod names by which NodeResourceTopology readers tell which pods a report covers. */
public final class PodFingerprint {
    private PodFingerprint() {}

    public static String of(Collection<PodName> pods) {
        var joined = ByteBuffer.allocate(pods.size() * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        pods.stream().map(PodFingerprint::hash).sorted(Long::compareUnsigned).forEach(joined::putLong);
        return "pfp0v001" + HexFormat.of().toHexDigits(Hashing.xxh64().hashBytesToLong(joined.array()));
    }

    private static long hash(PodName pod) {
        long seed = Hashing.xxh64().hashBytesToLong(pod.namespace().getBytes(UTF_8));
        return Hashing.xxh64(seed).hashBytesToLong(pod.name().getBytes(UTF_8));
    }
}
