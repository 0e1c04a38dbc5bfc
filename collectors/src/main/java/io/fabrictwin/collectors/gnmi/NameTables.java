package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.gnmi.wire.GetResponse;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;

/** Reads what a profile gets rather than subscribes to, which is mostly tables of names, in each of a box's namespaces. */
final class NameTables {
    static final int MAX_NAMESPACES = 64;

    /** The ASICs of an empty slot may not answer, so it takes this many in a row to end the search. */
    private static final int MISSING_IN_A_ROW = 4;

    private final Connection connection;
    private final SubscriptionPlan plan;
    private final FrameAssembler assembler;
    private final List<String> refusals = new ArrayList<>();

    NameTables(Connection connection, SubscriptionPlan plan, FrameAssembler assembler) {
        this.connection = connection;
        this.plan = plan;
        this.assembler = assembler;
    }

    /** Returns the namespaces, or the empty name alone for a box that has none. */
    List<String> read() throws Failure, InterruptedException {
        refusals.clear();
        String stem = plan.profile().namespace();
        List<String> found = new ArrayList<>();
        // A SONiC box with one ASIC answers for any namespace, even one that cannot exist.
        boolean hasNamespaces = !stem.isEmpty() && !answers(stem + MAX_NAMESPACES);
        for (int number = 0, missing = 0;
                hasNamespaces && number < MAX_NAMESPACES && missing < MISSING_IN_A_ROW;
                number++) {
            if (read(stem + number)) {
                found.add(stem + number);
                missing = 0;
            } else {
                missing++;
            }
        }
        if (found.isEmpty()) {
            read("");
            found.add("");
        }
        // Last, since to look at a table names the devices, which needs every namespace to be known.
        for (String namespace : found) {
            for (PathRequest request : plan.profile().gets()) {
                if (!request.ifTable().isEmpty() && assembler.isWanted(request.in(namespace))) {
                    assembler.receive(get(request.in(namespace)));
                }
            }
        }
        return found;
    }

    /** Of tables that the box has, and will not send. */
    List<String> refusals() {
        return List.copyOf(refusals);
    }

    private boolean answers(String namespace) throws Failure, InterruptedException {
        for (PathRequest request : plan.profile().gets()) {
            if (request.ifTable().isEmpty() && hasValues(get(request.in(namespace)))) {
                return true;
            }
        }
        return false;
    }

    private boolean read(String namespace) throws Failure, InterruptedException {
        boolean answered = false;
        for (PathRequest request : plan.profile().gets()) {
            if (!request.ifTable().isEmpty()) {
                continue;
            }
            GetResponse response = get(request.in(namespace));
            assembler.receive(response);
            answered |= hasValues(response);
        }
        return answered;
    }

    static boolean hasValues(GetResponse response) {
        return response.getNotificationList().stream().anyMatch(notification -> notification.getUpdateCount() > 0);
    }

    private GetResponse get(PathRequest request) throws Failure, InterruptedException {
        try {
            return connection.get(plan.get(request));
        } catch (Failure e) {
            if (e.type != Failure.Type.REFUSED) {
                throw e;
            }
            if (e.code == Status.Code.RESOURCE_EXHAUSTED) {
                refusals.add("refused " + request + " (" + e.reason() + ")");
            }
            return GetResponse.getDefaultInstance();
        }
    }
}
