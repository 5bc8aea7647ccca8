# %% by_hand
x_bar = 8 / 4
y_bar = 4 / 4
mu20 = 4 + 0 + 1 + 1
mu02 = 1 + 0 + 0 + 1
mu11 = 3.0


# %% central
def central_moment(mask, p, q):
    pts = [(c, -r) for r, row in enumerate(mask) for c, v in enumerate(row) if v]
    xb = sum(x for x, y in pts) / len(pts)
    yb = sum(y for x, y in pts) / len(pts)
    return sum((x - xb) ** p * (y - yb) ** q for x, y in pts)


# %% rectangle
eta20, eta02, phi1 = 0.25, 0.028, 0.278


# %% direction
def major_angle(mu):
    w, v = np.linalg.eigh([[mu[2, 0], mu[1, 1]], [mu[1, 1], mu[0, 2]]])
    angle = np.degrees(np.arctan2(v[1, 1], v[0, 1]))
    return round((angle + 90) % 180 - 90, 3)


# %% misprints
def phi3_and_phi7(eta):
    V = complex(eta[3, 0] - 3 * eta[1, 2], 3 * eta[2, 1] - eta[0, 3])
    W = complex(eta[3, 0] + eta[1, 2], eta[2, 1] + eta[0, 3])
    return np.array([abs(V) ** 2, (V * (W**3).conjugate()).imag])


# %% letters
letter = "C"

# %% flipped
face_up = np.sign(fl.shape.hu_moments(fl.phantoms.silhouette("letter F", 300))[-1])


def is_flipped(mask):
    return bool(np.sign(fl.shape.hu_moments(mask)[-1]) != face_up)
