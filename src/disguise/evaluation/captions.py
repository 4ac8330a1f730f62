"""What each table and figure shows. The paper's numbers stand here alone, as quotations."""

from dataclasses import dataclass

PAPER = "Quoted from Wilson, Shic, Skytta and Jain (arXiv 2204.03559), on their own data"


@dataclass(frozen=True)
class Caption:
    title: str
    text: str
    quotation: str = ""
    methods_across: bool = False  # the paper's layout: a column for each method


TABLES = {
    "attacks": Caption(
        "Attacks",
        "How often each attacker puts the right person first, given the true boxes, with a 95% "
        "interval over subjects, who each count equally. A pooling attacker averages a session's "
        "frames into one probe. A centred attacker first takes away what the disguise gives every "
        "subject. A disguised gallery has been through the same method. TAR is the true-accept "
        "rate at 1% false accepts. The file attacks.csv also has each subject's rows.",
    ),
    "table1_detectors": Caption(
        "Table 1: detectors",
        "Time, and the share of frames with at least one face and at least two. Boxes "
        "interpolated across short gaps count. Other jobs may have shared the machine.",
        "MTCNN 1148.7 minutes, 87.76% and 33.93%; S3FD 123.8 minutes, 91.88% and 62.57%; "
        "modified S3FD 19.8 minutes, 95.28% and 86.47%.",
    ),
    "table2_annotation": Caption(
        "Table 2: annotation",
        "The share of all frames in which the subject has a box, before and after annotation, "
        "the same share of the marked presence intervals, and the minutes spent.",
        "four sessions went from 57.29%, 95.02%, 73.11% and 53.52% to 96.36%, 98.43%, 88.24% "
        "and 86.83%.",
    ),
    "table3_benchmark": Caption(
        "Table 3: recognition on a benchmark",
        "Rank-1 accuracy and the rank of the first right image, on up to ten frames a video. The "
        "four blur scales are applied to decoded frames and not encoded again.",
        "among 1000 people of FaceForensics++, Facenet, DeepFace and ArcFace recognised 94.6%, "
        "78.69% and 96.71% of originals, and 0.65%, 3.61% and 0.72% of swaps.",
        methods_across=True,
    ),
    "table4_recognition": Caption(
        "Table 4: recognition across the sessions",
        "How often an image of the right person is among the K nearest of the gallery, and the "
        "rank of the first one. The attacker has the true boxes, so an undetected face is still "
        "ranked; detection is given apart. Chance is for a shuffled gallery. One person's images "
        "rank together, so beyond K=1 even a solid cover falls below it: compare with that.",
        "among 22 children, at K=1, Facenet, DeepFace and ArcFace recognised 39.33%, 69.24% and "
        "63.03% of originals, and 16.03%, 28% and 18.51% of swaps.",
        methods_across=True,
    ),
    "table5_landmarks": Caption(
        "Table 5: landmarks",
        "Mean distance between dlib's 68 points on the original and on the output, in widths and "
        "heights of the face's box, where dlib finds both faces.",
        "0.0318 for swaps (121949 faces), 0.0375 for the weak blur (49421) and 0.1681 for the "
        "strong blur (992).",
    ),
    "table6_gaze": Caption(
        "Table 6: gaze",
        "Nine gaze classes by the GazeTracking method on dlib's points, for faces of at least 56 "
        "pixels. Agreement is over frames where both versions yield a gaze. Majority is what a "
        "fixed stare would score. Coverage is the share of the original's gazes that are still "
        "found; invented is how often one appears where the original had none.",
        "a gaze was found in 38.26% of originals, 54.23% of swaps and 0% of blurs, and swaps "
        "agreed in 68.98%.",
        methods_across=True,
    ),
    "iris_and_blinks": Caption(
        "Irises and blinks",
        "By MediaPipe's iris network. The error is the distance between the irises' places in "
        "the two versions, in eye widths, beside that of eyes that never move. Eyes count as "
        "shut under 60% of their median opening in that video.",
        methods_across=True,
    ),
    "expression": Caption(
        "Expression",
        "Agreement of the seven classes of fer's network, where a face is detected in both "
        "versions, and each version's share of each class. Majority is what a face that never "
        "moves could score.",
        "swaps agreed in 40.78% of frames, and the weak blur in 27.27%.",
        methods_across=True,
    ),
}

FIGURES = {
    "tradeoff": "Privacy against what survives. The best corner is the top left.",
    "table4_recognition": "Table 4 as curves.",
    "figure5_blur_recognition": "Figure 5: recognition at each blur scale.",
    "figure6_rank_k": "Figure 6: recognition of chosen frames as the gallery grows.",
    "figure8_expression": "Figure 8: the original's expression against the output's.",
}
