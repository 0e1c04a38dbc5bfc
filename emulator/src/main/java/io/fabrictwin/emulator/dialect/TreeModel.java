package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import io.fabrictwin.schemas.wire.gnmi.ModelData;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.Subscription;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionMode;
import io.grpc.Status;
import java.util.List;

/** A device that follows the gNMI specification, over a YANG tree. */
record TreeModel(List<ModelData> models, List<Branch> branches) implements GnmiModel {
    private static final List<Encoding> ENCODINGS = List.of(Encoding.JSON, Encoding.PROTO, Encoding.JSON_IETF);
    private static final long MIN_INTERVAL_NS = 100_000_000L;
    private static final long DEFAULT_INTERVAL_NS = 1_000_000_000L;

    static ModelData model(String name, String organization, String version) {
        return ModelData.newBuilder()
                .setName(name)
                .setOrganization(organization)
                .setVersion(version)
                .build();
    }

    static CapabilityResponse capabilities(List<ModelData> models) {
        return CapabilityResponse.newBuilder()
                .addAllSupportedModels(models)
                .addAllSupportedEncodings(ENCODINGS)
                .setGNMIVersion("0.10.0")
                .build();
    }

    @Override
    public CapabilityResponse capabilities() {
        return capabilities(models);
    }

    @Override
    public Selection select(Path prefix, Path path, Encoding encoding) {
        if (!ENCODINGS.contains(encoding)) {
            throw Status.UNIMPLEMENTED
                    .withDescription("the encoding must be one of " + ENCODINGS)
                    .asRuntimeException();
        }
        return new TreeSelection(branches, new PathPattern(prefix, path), prefix.getTarget(), encoding);
    }

    @Override
    public SubscriptionList accept(SubscriptionList request) {
        SubscriptionList.Builder accepted = request.toBuilder();
        if (request.getMode() == SubscriptionList.Mode.STREAM) {
            for (Subscription.Builder subscription : accepted.getSubscriptionBuilderList()) {
                if (subscription.getMode() != SubscriptionMode.ON_CHANGE) {
                    subscription.setMode(SubscriptionMode.SAMPLE);
                    settleInterval(subscription, MIN_INTERVAL_NS);
                }
            }
        }
        return accepted.build();
    }

    static void settleInterval(Subscription.Builder subscription, long minimumNs) {
        if (subscription.getSampleInterval() == 0) {
            subscription.setSampleInterval(DEFAULT_INTERVAL_NS);
        } else if (subscription.getSampleInterval() < minimumNs) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("sample_interval must be at least " + minimumNs + " ns")
                    .asRuntimeException();
        }
    }
}
