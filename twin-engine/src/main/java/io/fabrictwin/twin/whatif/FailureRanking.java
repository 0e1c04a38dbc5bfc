package io.fabrictwin.twin.whatif;

import java.util.List;

/**
 * The loss of each working element and cable, most harm first.
 *
 * @param verdict that of the worst
 */
public record FailureRanking(Verdict verdict, List<Answer.Failure> failures, List<String> doubts) {}
