package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.grpc.Status;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;

/** Why a call or a connection ended, in words that tell a user what to do. */
final class Failure extends Exception {
    private static final long serialVersionUID = 1;
    private static final String CLOSED = "the connection was closed";

    /** What the collector does about it. */
    enum Type {
        /** Try again soon. */
        LOST,
        /** The box is there, and will not serve this request. */
        REFUSED,
        /** The box is at one of its limits. Leave it alone for a while. */
        BUSY,
        /** Wait long: each attempt counts towards locking the account. */
        LOGIN_REFUSED,
        /** Ping less often. */
        TOO_MANY_PINGS
    }

    final Type type;

    /** For a refusal, the box's own code. */
    final Status.Code code;

    Failure(Type type, String message) {
        this(type, Status.Code.UNKNOWN, message);
    }

    private Failure(Type type, Status.Code code, String message) {
        super(message, null, false, false);
        this.type = type;
        this.code = code;
    }

    static Failure of(Status status, GnmiSource source) {
        GnmiOptions options = source.options();
        String said = options.credentials().redact(Objects.requireNonNullElse(status.getDescription(), ""));
        String detail = status.getCode() + (said.isEmpty() ? "" : ": " + said);
        if (said.contains("too_many_pings")) {
            return new Failure(Type.TOO_MANY_PINGS, "the box found the keepalive pings too frequent (too_many_pings)");
        }
        if (said.contains("connections are at capacity")) {
            return new Failure(
                    Type.BUSY,
                    "the box has no room for another subscription (" + detail
                            + "); stop one of its other collectors, or raise its threshold");
        }
        if (said.contains("exceeds maximum size")) {
            return new Failure(
                    Type.LOST,
                    "a message of " + said.substring(said.lastIndexOf(' ') + 1) + " bytes is over the limit of "
                            + options.maxMessageBytes() + "; raise max-msg-size");
        }
        return switch (status.getCode()) {
            case OK -> new Failure(Type.LOST, "the box ended the subscription");
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                new Failure(Type.LOGIN_REFUSED, "the login was refused (" + detail + "); " + loginAdvice(said, source));
            case DEADLINE_EXCEEDED -> silence(options.timeout());
            case INVALID_ARGUMENT, NOT_FOUND, UNIMPLEMENTED, OUT_OF_RANGE, FAILED_PRECONDITION, RESOURCE_EXHAUSTED ->
                new Failure(Type.REFUSED, status.getCode(), detail);
            case UNKNOWN ->
                status.getCause() == null ? new Failure(Type.REFUSED, detail) : lost(status, detail, options);
            default -> lost(status, detail, options);
        };
    }

    static Failure silence(Duration waited) {
        return new Failure(Type.LOST, "no answer for " + seconds(waited));
    }

    static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }

    /** The same, as the answer to a connection's first request, when a hang-up mostly means a mismatch of security. */
    Failure atFirstRequest(Credentials credentials) {
        return reason().equals(CLOSED)
                ? new Failure(
                        type,
                        CLOSED
                                + (credentials.insecure()
                                        ? " at once; if the box wants TLS, leave insecure out"
                                        : " at once; if the box wants plain text, set insecure, or if a certificate, tls-cert and tls-key"))
                : this;
    }

    String reason() {
        return String.valueOf(getMessage());
    }

    /** Whether it refuses a request for want of room, and for nothing in the request. */
    boolean isForWantOfRoom() {
        return code == Status.Code.RESOURCE_EXHAUSTED && !reason().contains("larger than max");
    }

    private static String loginAdvice(String said, GnmiSource source) {
        List<String> advice = GnmiProfile.loginAdvice(
                source.options().profile(), said, source.address().port());
        return advice.isEmpty() ? "check username and password, or tls-cert and tls-key" : String.join("; ", advice);
    }

    private static Failure lost(Status status, String detail, GnmiOptions options) {
        String reason = detail.lines().findFirst().orElse("");
        for (Throwable cause = status.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                String why = String.valueOf(cause.getMessage()).contains("PKIX path building")
                        ? "no known authority signed it"
                        : cause.getMessage();
                return new Failure(
                        Type.LOST,
                        "its certificate is not trusted (" + why
                                + "); give tls-ca, or tls-server-name for another name");
            } else if (cause.getClass().getSimpleName().equals("NotSslRecordException")
                    || String.valueOf(cause.getMessage()).contains("WRONG_VERSION_NUMBER")) {
                return new Failure(Type.LOST, "it does not speak TLS; for plain text, set insecure");
            } else if (cause instanceof SSLException) {
                reason =
                        "TLS failed (" + cause.getMessage() + "); if it wants a certificate, give tls-cert and tls-key";
            } else if (cause instanceof ConnectException) {
                reason = "cannot connect ("
                        + String.valueOf(cause.getMessage()).replaceAll("^.*?\\) failed[^:]*: |: [^ ]*$", "") + ")";
            } else if (cause instanceof IOException && !reason.startsWith("TLS")) {
                reason = CLOSED;
            }
        }
        if (reason.contains("Network closed") || reason.contains("end-of-stream")) {
            reason = CLOSED;
        }
        return new Failure(Type.LOST, options.credentials().redact(reason));
    }
}
