-- A progress file as GLM Study 0.1.0 wrote it, through its pages. It must always open whole.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attempts (
	id INTEGER NOT NULL,
	learner_id INTEGER NOT NULL,
	kind VARCHAR NOT NULL,
	task_id VARCHAR NOT NULL,
	seed BIGINT NOT NULL,
	numbers JSON NOT NULL,
	draft JSON NOT NULL,
	hints INTEGER NOT NULL,
	solution_seen BOOLEAN NOT NULL,
	updated_at DATETIME NOT NULL,
	CONSTRAINT pk_attempts PRIMARY KEY (id),
	CONSTRAINT uq_attempts_learner_id_kind_task_id_seed UNIQUE (learner_id, kind, task_id, seed),
	CONSTRAINT fk_attempts_learner_id FOREIGN KEY(learner_id) REFERENCES learners (id)
);
INSERT INTO "attempts" VALUES(1,1,'derivation','poisson-family',0,'{}','{"lines": "f(y) = e^(-mu) mu^y/y!\n= exp(y log(mu) - mu - log(y!))\ntheta = log(mu)\nb(theta) = mu = e^theta\na(phi) = 1\nc(y,phi) = -log(y!)"}',2,0,'2026-12-16 18:07:21.025914');
INSERT INTO "attempts" VALUES(2,1,'guided','poisson-family',0,'{}','{"1": "= exp(y log(mu) - mu - log(y!))", "2": "theta = log(mu)", "3": "b(theta) = mu = e^theta", "4": "a(phi) = 1", "5": "c(y,phi) = -log(y!)"}',0,0,'2026-12-16 18:07:42.027148');
INSERT INTO "attempts" VALUES(3,1,'derivation','variance-from-cumulant',0,'{}','{"lines": "d2l/dtheta2 = -b''''(theta)/a(phi)\nE[d2l/dtheta2] = -E[(dl/dtheta)^2]\nVar(Y) = a(phi) b''''(theta)\n# \u05dc\u05d1\u05d3\u05d5\u05e7 \u05e9\u05d5\u05d1 \u05de\u05d7\u05e8"}',0,1,'2026-12-16 18:08:45.030850');
INSERT INTO "attempts" VALUES(4,1,'exercise','area-frequency',0,'{"N": [30, 90], "E": [600, 1000]}','{"beta_0": "-2.996", "df": "1", "decision": "reject"}',0,0,'2026-12-16 18:09:27.033318');
INSERT INTO "attempts" VALUES(5,1,'exercise','area-frequency',5,'{"N": [49, 211], "E": [500, 1750]}','{"rural_rate": "1", "urban_rate": "1", "beta_0": "1", "beta_1": "1", "relativity": "1", "null_deviance": "1", "df": "1", "decision": "reject"}',0,1,'2026-12-16 18:09:48.034552');
INSERT INTO "attempts" VALUES(6,1,'exercise','moments-from-b',7,'{"family": "binomial", "k": 8}','{"mean": "1", "theta": "1", "V": "1", "variance": "1"}',0,0,'2026-12-16 18:10:09.035786');
CREATE TABLE cards (
	learner_id INTEGER NOT NULL,
	card_id VARCHAR NOT NULL,
	version INTEGER NOT NULL,
	stability DOUBLE,
	difficulty DOUBLE,
	last_day DATE,
	due_day DATE,
	reviewed_at DATETIME,
	CONSTRAINT pk_cards PRIMARY KEY (learner_id, card_id),
	CONSTRAINT fk_cards_learner_id FOREIGN KEY(learner_id) REFERENCES learners (id)
);
INSERT INTO "cards" VALUES(1,'family-c-drops-out',2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cards" VALUES(1,'family-natural-parameter',3,3.00614383615036162566e+00,6.39094132352437949151e+00,'2026-12-04','2026-12-07','2026-12-04 18:04:33.016042');
INSERT INTO "cards" VALUES(1,'family-prior-weight',5,4.78661628548432249719e-01,8.36548185464647708897e+00,'2026-12-04','2026-12-05','2026-12-04 18:05:15.018510');
INSERT INTO "cards" VALUES(1,'family-form',5,8.60598761485192369474e+01,1.0,'2026-12-16','2027-03-12','2026-12-16 18:06:18.022212');
CREATE TABLE learners (
	id INTEGER NOT NULL,
	CONSTRAINT pk_learners PRIMARY KEY (id)
);
INSERT INTO "learners" VALUES(1);
CREATE TABLE readings (
	learner_id INTEGER NOT NULL,
	section_id VARCHAR NOT NULL,
	passage VARCHAR NOT NULL,
	finished BOOLEAN NOT NULL,
	updated_at DATETIME NOT NULL,
	CONSTRAINT pk_readings PRIMARY KEY (learner_id, section_id),
	CONSTRAINT fk_readings_learner_id FOREIGN KEY(learner_id) REFERENCES learners (id)
);
INSERT INTO "readings" VALUES(1,'1','1',1,'2026-12-01 18:00:42.002468');
INSERT INTO "readings" VALUES(1,'2','2.1',0,'2026-12-01 18:01:03.003702');
CREATE TABLE reviews (
	learner_id INTEGER NOT NULL,
	card_id VARCHAR NOT NULL,
	version INTEGER NOT NULL,
	grade INTEGER,
	day DATE NOT NULL,
	made_at DATETIME NOT NULL,
	CONSTRAINT pk_reviews PRIMARY KEY (learner_id, card_id, version),
	CONSTRAINT fk_reviews_learner_id FOREIGN KEY(learner_id) REFERENCES learners (id)
);
INSERT INTO "reviews" VALUES(1,'family-form',1,3,'2026-12-01','2026-12-01 18:01:24.004936');
INSERT INTO "reviews" VALUES(1,'family-natural-parameter',1,1,'2026-12-01','2026-12-01 18:01:45.006170');
INSERT INTO "reviews" VALUES(1,'family-prior-weight',1,4,'2026-12-01','2026-12-01 18:02:06.007404');
INSERT INTO "reviews" VALUES(1,'family-prior-weight',2,NULL,'2026-12-01','2026-12-01 18:02:27.008638');
INSERT INTO "reviews" VALUES(1,'family-prior-weight',3,2,'2026-12-01','2026-12-01 18:02:48.009872');
INSERT INTO "reviews" VALUES(1,'family-c-drops-out',1,3,'2026-12-01','2026-12-01 18:03:09.011106');
INSERT INTO "reviews" VALUES(1,'family-c-drops-out',2,NULL,'2026-12-01','2026-12-01 18:03:30.012340');
INSERT INTO "reviews" VALUES(1,'family-natural-parameter',2,3,'2026-12-01','2026-12-01 18:03:51.013574');
INSERT INTO "reviews" VALUES(1,'family-form',2,3,'2026-12-04','2026-12-04 18:04:12.014808');
INSERT INTO "reviews" VALUES(1,'family-natural-parameter',3,3,'2026-12-04','2026-12-04 18:04:33.016042');
INSERT INTO "reviews" VALUES(1,'family-prior-weight',4,1,'2026-12-04','2026-12-04 18:04:54.017276');
INSERT INTO "reviews" VALUES(1,'family-prior-weight',5,3,'2026-12-04','2026-12-04 18:05:15.018510');
INSERT INTO "reviews" VALUES(1,'family-form',3,1,'2026-12-16','2026-12-16 18:05:36.019744');
INSERT INTO "reviews" VALUES(1,'family-form',4,NULL,'2026-12-16','2026-12-16 18:05:57.020978');
INSERT INTO "reviews" VALUES(1,'family-form',5,4,'2026-12-16','2026-12-16 18:06:18.022212');
CREATE TABLE submissions (
	learner_id INTEGER NOT NULL,
	attempt_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	answers JSON NOT NULL,
	marks INTEGER NOT NULL,
	out_of INTEGER NOT NULL,
	self_marked BOOLEAN NOT NULL,
	helped BOOLEAN NOT NULL,
	made_at DATETIME NOT NULL,
	CONSTRAINT pk_submissions PRIMARY KEY (attempt_id, number),
	CONSTRAINT fk_submissions_learner_id FOREIGN KEY(learner_id) REFERENCES learners (id),
	CONSTRAINT fk_submissions_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempts (id)
);
INSERT INTO "submissions" VALUES(1,1,1,'{"lines": "log(f) = y log(mu) - mu - log(y!)\ntheta = mu"}',1,5,0,0,'2026-12-16 18:06:39.023446');
INSERT INTO "submissions" VALUES(1,1,2,'{"lines": "f(y) = e^(-mu) mu^y/y!\n= exp(y log(mu) - mu - log(y!))\ntheta = log(mu)\nb(theta) = mu = e^theta\na(phi) = 1\nc(y,phi) = -log(y!)"}',5,5,0,1,'2026-12-16 18:07:21.025914');
INSERT INTO "submissions" VALUES(1,2,1,'{"1": "= exp(y log(mu) - mu - log(y!))", "2": "theta = log(mu)", "3": "b(theta) = mu = e^theta", "4": "a(phi) = 1", "5": "c(y,phi) = -log(y!)"}',5,5,0,1,'2026-12-16 18:07:42.027148');
INSERT INTO "submissions" VALUES(1,3,1,'{"lines": "d2l/dtheta2 = -b''''(theta)/a(phi)\nE[d2l/dtheta2] = -E[(dl/dtheta)^2]\nVar(Y) = a(phi) b''''(theta)"}',4,4,1,1,'2026-12-16 18:08:24.029616');
INSERT INTO "submissions" VALUES(1,4,1,'{"beta_0": "0.05"}',0,10,0,0,'2026-12-16 18:09:06.032084');
INSERT INTO "submissions" VALUES(1,4,2,'{"beta_0": "-2.996", "df": "1", "decision": "reject"}',3,10,0,0,'2026-12-16 18:09:27.033318');
INSERT INTO "submissions" VALUES(1,6,1,'{"mean": "1", "theta": "1", "V": "1", "variance": "1"}',0,5,0,0,'2026-12-16 18:10:09.035786');
COMMIT;
