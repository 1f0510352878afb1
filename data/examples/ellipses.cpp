// Finds ellipses in a noisy picture by RANSAC. It is slow on purpose, to have something to profile.
//
//   c++ -O2 -g -I/usr/include/opencv4 ellipses.cpp -o ellipses -lopencv_core -lopencv_imgproc
//   ./ellipses [TRIALS]

#include <opencv2/core.hpp>
#include <opencv2/core/utils/trace.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Points = std::vector<cv::Point>;

constexpr int kBatches = 8;        // of trials, shared out among the threads
constexpr int kSteps = 180;        // places at which an outline is compared with a point
constexpr double kTolerance = 2.5; // pixels

struct Candidate {
    cv::RotatedRect ellipse;
    int inliers = 0;
};

cv::Mat drawScene()
{
    CV_TRACE_FUNCTION();
    cv::Mat image(360, 480, CV_8U, cv::Scalar(40));
    cv::ellipse(image, cv::RotatedRect({120, 100}, {150, 90}, 20), 200, cv::FILLED);
    cv::ellipse(image, cv::RotatedRect({350, 120}, {80, 140}, 160), 170, cv::FILLED);
    cv::ellipse(image, cv::RotatedRect({220, 270}, {180, 70}, 170), 220, cv::FILLED);

    cv::Mat noise(image.size(), CV_8U);
    cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 30);
    return image + noise;
}

std::vector<Points> findEdges(const cv::Mat &image)
{
    CV_TRACE_FUNCTION();
    cv::Mat smooth, edges;
    cv::GaussianBlur(image, smooth, {5, 5}, 1.5);
    cv::Canny(smooth, edges, 60, 150);

    std::vector<Points> contours;
    cv::findContours(edges, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
    return contours;
}

cv::RotatedRect guessEllipse(const Points &points, cv::RNG &random)
{
    Points sample(6);
    for (cv::Point &point : sample)
        point = points[random.uniform(0, int(points.size()))];
    return cv::fitEllipse(sample);
}

// The point as seen from the ellipse's centre, along its axes.
static cv::Point2d alongAxes(const cv::RotatedRect &ellipse, cv::Point point)
{
    const double tilt = ellipse.angle * CV_PI / 180;
    const cv::Point2d offset = cv::Point2d(point) - cv::Point2d(ellipse.center);
    return {offset.x * std::cos(tilt) + offset.y * std::sin(tilt),
            offset.y * std::cos(tilt) - offset.x * std::sin(tilt)};
}

int countInliers(const cv::RotatedRect &ellipse, const Points &points)
{
    CV_TRACE_FUNCTION();
    const double a = ellipse.size.width / 2, b = ellipse.size.height / 2;
    int inliers = 0;

    for (const cv::Point &point : points) {
        const cv::Point2d target = alongAxes(ellipse, point);
        double nearest = HUGE_VAL;

        for (int step = 0; step < kSteps; step++) {
            const double angle = 2 * CV_PI * step / kSteps;
            const cv::Point2d onOutline(a * std::cos(angle), b * std::sin(angle));
            const cv::Point2d gap = onOutline - target;
            nearest = std::min(nearest, gap.dot(gap));
        }
        if (nearest < kTolerance * kTolerance)
            inliers++;
    }
    return inliers;
}

Candidate ransac(const Points &points, int trials)
{
    CV_TRACE_FUNCTION();
    std::vector<Candidate> candidates(trials);

    cv::parallel_for_(cv::Range(0, trials), [&](const cv::Range &range) {
        CV_TRACE_REGION("trials");
        for (int trial = range.start; trial < range.end; trial++) {
            cv::RNG random(trial + 1);
            const cv::RotatedRect ellipse = guessEllipse(points, random);
            candidates[trial] = {ellipse, countInliers(ellipse, points)};
        }
    }, kBatches);

    return *std::max_element(candidates.begin(), candidates.end(),
                             [](auto &a, auto &b) { return a.inliers < b.inliers; });
}

int main(int argc, char **argv)
{
    CV_TRACE_FUNCTION();
    const int trials = argc > 1 ? std::atoi(argv[1]) : 600;
    if (trials < 1) {
        std::fprintf(stderr, "usage: %s [TRIALS]\n", argv[0]);
        return 2;
    }

    for (const Points &points : findEdges(drawScene())) {
        if (points.size() < 100)
            continue;
        const Candidate best = ransac(points, trials);
        std::printf("%3.0f x %3.0f at (%3.0f, %3.0f): %d of %zu points\n",
                    best.ellipse.size.width, best.ellipse.size.height,
                    best.ellipse.center.x, best.ellipse.center.y, best.inliers, points.size());
    }
    return 0;
}
