package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.ModelData;
import io.fabrictwin.gnmi.wire.Subscription;
import io.grpc.Status;
import java.util.Arrays;
import java.util.List;

/** Parts of an answer that all servers give alike. */
public final class Answers {
    private static final long DEFAULT_INTERVAL_NS = 1_000_000_000L;

    private Answers() {}

    public static CapabilityResponse capabilities(String version, List<Encoding> encodings, List<ModelData> models) {
        return CapabilityResponse.newBuilder()
                .addAllSupportedModels(models)
                .addAllSupportedEncodings(encodings)
                .setGNMIVersion(version)
                .build();
    }

    public static List<ModelData> models(String organization, String... names) {
        return Arrays.stream(names)
                .map(name -> ModelData.newBuilder()
                        .setName(name)
                        .setOrganization(organization)
                        .build())
                .toList();
    }

    public static void settleInterval(Subscription.Builder subscription, long minimumNs) {
        if (subscription.getSampleInterval() == 0) {
            subscription.setSampleInterval(DEFAULT_INTERVAL_NS);
        } else if (subscription.getSampleInterval() < minimumNs) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("sample_interval must be at least " + minimumNs + " ns")
                    .asRuntimeException();
        }
    }
}
