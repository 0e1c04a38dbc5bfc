package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.UnavailableException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.streams.errors.MissingSourceTopicException;

/** Puts what Kafka's clients throw into words that say what to do. */
public final class KafkaFailure {
    private KafkaFailure() {}

    public static UnavailableException explain(String address, Throwable failure) {
        return new UnavailableException("Kafka at " + address + " " + problem(failure), failure);
    }

    /** The message of the innermost cause, which the layers above it only repeat. */
    public static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.getMessage() == null ? root.toString() : root.getMessage();
    }

    public static <T> T await(String address, Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw explain(address, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("interrupted while waiting for Kafka", e);
        }
    }

    private static String problem(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SaslAuthenticationException || cause instanceof UnsupportedSaslMechanismException) {
                return "refused the login: check sasl.user, sasl.password and sasl.mechanism";
            } else if (cause instanceof SslAuthenticationException) {
                return "failed the TLS handshake (" + reason(cause) + "): check the files under tls";
            } else if (cause instanceof AuthorizationException) {
                return "denied access (" + reason(cause) + "): docs/how-to/operate.md lists the rights that are needed";
            } else if (cause instanceof TimeoutException) {
                return "does not answer: check its address, and whether it wants tls or sasl";
            }
        }
        return "cannot be used: " + reason(failure);
    }

    /**
     * Whether new clients may succeed where these failed. A transaction that an outage has broken ends in many kinds of exception, so this names those that no retry mends: a lasting refusal, and whatever began outside Kafka's clients.
     */
    public static boolean mayPass(Throwable failure) {
        if (failure instanceof AuthenticationException
                || failure instanceof AuthorizationException
                || failure instanceof UnsupportedVersionException
                || failure instanceof RecordTooLargeException
                || failure instanceof MissingSourceTopicException
                || failure instanceof Error) {
            return false;
        }
        if (failure instanceof UnavailableException) {
            return !(failure.getCause() instanceof ExecutionException answer
                            && answer.getCause() instanceof KafkaException)
                    || mayPass(answer);
        }
        if (failure.getCause() != null && !(failure instanceof RetriableException)) {
            return mayPass(failure.getCause());
        }
        StackTraceElement[] trace = failure.getStackTrace();
        return failure instanceof KafkaException
                || (trace.length > 0 && trace[0].getClassName().startsWith("org.apache.kafka."));
    }
}
